// A page of the project in the Preview panel, as the open chat's Draft has it.
import { AppWindow, ArrowLeft, RotateCw, SquareDashedMousePointer } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import type { ChangeSet } from '../../core/change';
import { openFile } from '../../store/layout';
import { report } from '../../store/notices';
import { usePreview } from '../../store/preview/panel';
import { listPages } from '../../store/preview/window';
import { useDraft } from '../../store/review/draft';
import { IconButton } from '../kit/Button';
import { Empty, Spinner } from '../kit/status';
import { Address } from './Address';
import { PageConsole } from './PageConsole';
import { PageLoading } from './PageLoading';
import { PageNotices } from './PageNotices';
import { usePageWindow } from './page-window';
import { Stage } from './Stage';
import { Widths } from './Widths';

export function DraftPage({ sources, offer }: { sources: ReactNode; offer: ReactNode }) {
  const changes = useDraft((draft) => draft.changes);
  const { address: chosen, width } = usePreview();
  const pages = usePages(changes);
  const address = chosen || (pages?.[0] ?? '');
  const { holderRef, window, page } = usePageWindow('The page', address, changes);

  useEffect(() => {
    if (page.address) usePreview.setState({ address: page.address });
  }, [page.address]);

  const go = (wanted: string) =>
    wanted === page.address ? window?.reload() : usePreview.setState({ address: wanted });
  return (
    <>
      <div className="toolbar page-bar">
        {sources}
        <IconButton icon={ArrowLeft} label="Back" isDisabled={!page.canGoBack} onPress={window?.back} />
        <IconButton
          icon={RotateCw}
          label="Reload"
          hint="Reload, with empty storage"
          isDisabled={!address}
          onPress={window?.restart}
        />
        <Address address={address} suggestions={pages} onGo={go} />
        {page.isLoading && page.isShown && <Spinner />}
        {changes.length > 0 && (
          <span className="badge" title="The page includes changes that you have not approved">
            Draft
          </span>
        )}
        <IconButton
          icon={SquareDashedMousePointer}
          label="Attach an element"
          hint="Click an element to attach it to your message"
          aria-pressed={page.isPicking}
          isDisabled={!page.isShown}
          onPress={() => window?.setPicking(!page.isPicking)}
        />
        <Widths />
      </div>
      {offer}
      <PageNotices page={page} onOpen={openFile} />
      <Stage width={width} holderRef={holderRef}>
        {pages && !address ? (
          <Empty icon={AppWindow} title="No page to show">
            <p>This folder has no HTML file yet. Ask for one, and it shows here before you approve it.</p>
          </Empty>
        ) : (
          !page.isShown && !page.faults.length && <PageLoading />
        )}
      </Stage>
      <PageConsole log={page.log} title="The page's console" onOpen={openFile} />
    </>
  );
}

/** Listed again only when a change makes or removes a file. */
function usePages(changes: ChangeSet): string[] | undefined {
  const [pages, setPages] = useState<string[]>();
  const comingAndGoing = changes.flatMap(({ path, before, after }) => (before && after ? [] : path)).join();
  useEffect(() => void listPages(changes).then(setPages, report), [comingAndGoing]);
  return pages;
}
