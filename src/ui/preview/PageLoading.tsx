// Shown until a page's first load is drawn. A long wait gets its reason.
import { useState } from 'react';
import { useNow } from '../kit/clock';
import { Loading } from '../kit/status';

const PATIENCE_MS = 4000;

export function PageLoading() {
  const [startedAt] = useState(Date.now);
  const isLong = useNow() - startedAt > PATIENCE_MS;
  return (
    <Loading>
      Loading the page…
      {isLong && <p>A project's packages are bundled on its first load. Later loads are quicker.</p>}
    </Loading>
  );
}
