// The editor area: the tabs, and the file that is in front.
import { Code, Eye, FileQuestion, FileX, MessageSquarePlus, Save } from 'lucide-react';
import { lazy, useEffect, useState } from 'react';
import { formatSize } from '../../core/format';
import { imageTypeOf, languageOf } from '../../core/language';
import { type Path, parentOf } from '../../core/path';
import { isPage } from '../../core/preview';
import { closeDocument, type Document, refresh, saveFile, useDocuments } from '../../store/files/documents';
import { attachSelection, useSelection } from '../../store/files/selection';
import { useOpenFiles, useView } from '../../store/layout';
import { report } from '../../store/notices';
import { showPage } from '../../store/preview/panel';
import { Markdown } from '../code/Markdown';
import { Boundary } from '../kit/Boundary';
import { Button } from '../kit/Button';
import { keyLabel, matches } from '../kit/keys';
import { Empty, Loading, Spinner } from '../kit/status';
import { FileForm } from './FileForm';
import { FileNotices } from './FileNotices';
import { FolderImage } from './FolderImage';
import { Picture } from './Picture';
import { Tabs } from './Tabs';
import './files.css';

const TextEditor = lazy(() => import('./TextEditor'));

const FRONT_MATTER = /^---\n(\w.*?\n)---(?=\n|$)/s;

export default function Editor() {
  const path = useOpenFiles((state) => state.active);
  const document = useDocuments(({ documents }) => path && documents.get(path));
  const [previewed, setPreviewed] = useState<Path[]>([]);
  const reveal = useView((state) => state.reveal);

  useEffect(() => {
    if (!path) return;
    refresh(path).catch(report);
    const onKey = (event: KeyboardEvent) => {
      if (!matches(event, 'Mod+S')) return;
      event.preventDefault();
      // Under a dialog, such as a review's editor, the key is not meant for this file.
      if (!window.document.querySelector('[role=dialog]')) void saveFile(path);
    };
    addEventListener('keydown', onKey);
    return () => removeEventListener('keydown', onKey);
  }, [path]);

  // A line can only be shown in the source.
  useEffect(() => setPreviewed((paths) => paths.filter((one) => !reveal?.line || one !== reveal.path)), [reveal]);

  if (path === null) return null;
  const previewing = previewed.includes(path);
  const toggle = () => setPreviewed(previewing ? previewed.filter((one) => one !== path) : [...previewed, path]);
  return (
    <>
      <Tabs />
      {document ? (
        <>
          <FileBar {...{ path, document, previewing }} onPreview={toggle} />
          <FileNotices path={path} document={document} />
          <Boundary name="The file">
            <Content {...{ path, document, previewing }} />
          </Boundary>
        </>
      ) : (
        <Loading />
      )}
    </>
  );
}

type Props = { path: Path; document: Document; previewing: boolean };

function FileBar({ path, document: { base, unsaved, saving }, previewing, onPreview }: Props & { onPreview(): void }) {
  const isText = base.kind === 'text';
  const selection = useSelection((state) => state.selection);
  return (
    <div className="toolbar file-bar">
      <span className="muted clip grow" title={path}>
        {path}
      </span>
      {selection && (
        <Button variant="quiet" icon={MessageSquarePlus} onPress={() => attachSelection(selection)}>
          <span title={keyLabel('Mod+L')}>Add to chat</span>
        </Button>
      )}
      <FileForm path={path} base={base} isUnsaved={unsaved !== undefined} />
      {isText && (languageOf(path) === 'markdown' || imageTypeOf(path)) && (
        <Button variant="quiet" icon={previewing ? Code : Eye} onPress={onPreview}>
          {previewing ? 'Source' : 'Preview'}
        </Button>
      )}
      {isText && isPage(path) && (
        <Button variant="quiet" icon={Eye} onPress={() => showPage(path)}>
          Preview
        </Button>
      )}
      {isText && (
        <Button
          variant="quiet"
          icon={saving ? undefined : Save}
          isDisabled={unsaved === undefined}
          onPress={() => saveFile(path)}
        >
          {saving && <Spinner />}
          <span title={keyLabel('Mod+S')}>Save</span>
        </Button>
      )}
    </div>
  );
}

function Content({ path, document: { base, unsaved }, previewing }: Props) {
  const absent = (title: string, advice: string) => (
    <Empty icon={base.kind === 'missing' ? FileX : FileQuestion} title={title}>
      <p>{advice}</p>
      <Button onPress={() => closeDocument(path)}>Close tab</Button>
    </Empty>
  );
  switch (base.kind) {
    case 'text': {
      const text = unsaved ?? base.text;
      if (!previewing) return <TextEditor path={path} text={text} />;
      if (imageTypeOf(path)) return <Picture key={path} path={path} source={text} />;
      return (
        <article
          key={path}
          className="scroll markdown-preview"
          aria-label={`Preview of ${path}`}
          // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
          tabIndex={0}
          data-home
        >
          <Markdown text={text.replace(FRONT_MATTER, '```yaml\n$1```')} folder={parentOf(path)} Image={FolderImage} />
        </article>
      );
    }
    case 'document':
      return <TextEditor path={path} text={base.text} isDocument />;
    case 'image':
      return <Picture key={base.hash} path={path} source={base.blob} />;
    case 'binary':
      return absent(
        'This file is not text',
        `It holds ${formatSize(base.size)} of binary data. Open it with another program.`,
      );
    case 'large':
      return absent(
        'This file is too large to show',
        `It has ${formatSize(base.size)}, and the limit is ${formatSize(base.limit)}.`,
      );
    case 'missing':
      return absent(
        'This file is not on disk',
        'It was deleted or moved, or is still a draft. It will show here if it appears.',
      );
    case 'folder':
      return absent('This is a folder', 'Open it in the Files panel.');
    case 'unreadable':
      return absent('This file could not be read', base.message);
  }
}
