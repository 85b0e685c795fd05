// Gives the review of a web project a Preview tab beside its changes. Other reviews get only their changes.
import { lazy, type ReactNode, useEffect, useState } from 'react';
import { Tab, TabList, TabPanel, Tabs } from 'react-aria-components';
import type { Path } from '../../core/path';
import type { Review } from '../../core/review/review';
import { logError } from '../../store/notices';
import { pageOfReview } from '../../store/preview/review';
import { Boundary } from '../kit/Boundary';
import './review-tabs.css';

const BeforeAndAfter = lazy(() => import('./BeforeAndAfter'));

type Props = {
  review: Review;
  /** The file whose changes `children` show. Choosing another leads back to them. */
  row: Path;
  /** So does each new request to show a line. */
  spot?: object;
  onPick(path: Path, line?: number): void;
  children: ReactNode;
};

export function ReviewTabs({ review, row, spot, onPick, children }: Props) {
  const [page, setPage] = useState<Path>();
  const [previewedAt, setPreviewedAt] = useState<Path>();
  const isPreviewing = page !== undefined && previewedAt === row;
  if (previewedAt !== undefined && previewedAt !== row) setPreviewedAt(undefined);
  useEffect(() => spot && setPreviewedAt(undefined), [spot]);
  useEffect(() => void pageOfReview(review.changes).then(setPage, logError), [review.changes]);

  const openSource = (path: Path, line?: number) => {
    setPreviewedAt(undefined);
    onPick(path, line);
  };
  return (
    <Tabs
      className="review-tabs"
      selectedKey={isPreviewing ? 'preview' : 'changes'}
      onSelectionChange={(key) => setPreviewedAt(key === 'preview' ? row : undefined)}
    >
      <div hidden={!page}>
        <TabList aria-label="View">
          <Tab id="changes">Changes</Tab>
          <Tab id="preview">Preview</Tab>
        </TabList>
      </div>
      <TabPanel id="changes" shouldForceMount>
        {children}
      </TabPanel>
      <TabPanel id="preview">
        <Boundary name="The preview">
          {page && <BeforeAndAfter review={review} page={page} onOpen={openSource} />}
        </Boundary>
      </TabPanel>
    </Tabs>
  );
}
