// A review's Preview tab: the page as it is, beside the page with what is ticked and edited.
import { FileX } from 'lucide-react';
import { useEffect, useState } from 'react';
import type { ChangeSet } from '../../core/change';
import type { Review } from '../../core/review/review';
import { report } from '../../store/notices';
import { usePreview } from '../../store/preview/panel';
import { chosenChanges } from '../../store/preview/review';
import { listPages } from '../../store/preview/window';
import { useChoices } from '../../store/review/queue';
import { Empty, Spinner } from '../kit/status';
import { Address } from './Address';
import { PageConsole } from './PageConsole';
import { PageLoading } from './PageLoading';
import { type OpenSource, PageNotices } from './PageNotices';
import { usePageWindow } from './page-window';
import { Stage } from './Stage';
import { Widths } from './Widths';
import './preview.css';

const NO_CHANGES: ChangeSet = [];

type Props = { review: Review; page: string; onOpen: OpenSource };

export default function BeforeAndAfter({ review, page, onOpen }: Props) {
  const [address, setAddress] = useState(page);
  const [pages, setPages] = useState<string[]>();
  const [chosen, setChosen] = useState<ChangeSet>();
  const choices = useChoices(review);

  useEffect(() => void listPages(review.changes).then(setPages, report), [review]);

  useEffect(() => {
    let isLatest = true;
    chosenChanges(review, choices).then((changes) => isLatest && setChosen(changes), report);
    return () => {
      isLatest = false;
    };
  }, [review, choices.files]);

  // Only one side leads the other, or two pages that redirect differently would chase each other for ever.
  const [leader, setLeader] = useState('After');
  const sideOf = (title: string) => ({
    title,
    address,
    onOpen,
    onPoint: () => setLeader(title),
    onMove: leader === title ? setAddress : undefined,
  });
  return (
    <>
      <div className="toolbar page-bar">
        <Address address={address} suggestions={pages} onGo={setAddress} />
        <Widths />
      </div>
      <div className="page-sides">
        <Side {...sideOf('Before')} changes={NO_CHANGES} />
        <Side {...sideOf('After')} changes={chosen} />
      </div>
    </>
  );
}

type SideProps = {
  title: string;
  address: string;
  changes?: ChangeSet;
  onPoint(): void;
  onMove?(address: string): void;
  onOpen: OpenSource;
};

/** A link that is followed on one side leads the other there too. */
function Side({ title, address, changes, onPoint, onMove, onOpen }: SideProps) {
  const width = usePreview((state) => state.width);
  const { holderRef, page } = usePageWindow(`The page ${title.toLowerCase()}`, address, changes);
  useEffect(() => {
    if (page.address) onMove?.(page.address);
  }, [page.address]);
  return (
    <section className="page-side" aria-label={title} onPointerEnter={onPoint}>
      <h3 className="row">
        {title}
        {page.isLoading && page.isShown && <Spinner />}
      </h3>
      {!page.isMissing && <PageNotices page={page} onOpen={onOpen} />}
      <Stage width={width} holderRef={holderRef}>
        {page.isMissing ? (
          <Empty icon={FileX} title={`There is no page at ${page.address}`} />
        ) : (
          !page.isShown && !page.faults.length && <PageLoading />
        )}
      </Stage>
      <PageConsole log={page.log} title={`The console ${title.toLowerCase()}`} onOpen={onOpen} />
    </section>
  );
}
