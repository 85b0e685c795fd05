// The area that a page is drawn in, at a phone's or a desktop's width if asked, scaled down where that does not fit.
import { type ReactNode, type Ref, useLayoutEffect, useRef, useState } from 'react';
import type { PageWidth } from '../../store/preview/panel';

const PIXELS = { phone: 390, desktop: 1280 };

type Props = { width: PageWidth; holderRef?: Ref<HTMLDivElement>; frame?: ReactNode; children?: ReactNode };

/** Frames go into the holder, or are given as `frame`. `children` lie over them. */
export function Stage({ width, holderRef, frame, children }: Props) {
  const area = useRef<HTMLDivElement>(null);
  const [room, setRoom] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setRoom(entry?.contentRect.width ?? 0));
    if (area.current) observer.observe(area.current);
    return () => observer.disconnect();
  }, []);

  const pixels = width === 'fit' ? undefined : PIXELS[width];
  const scale = pixels && room ? Math.min(1, room / pixels) : 1;
  const left = pixels ? Math.max(0, Math.floor((room - pixels) / 2)) : 0;
  return (
    <div ref={area} className="page-stage">
      <div
        ref={holderRef}
        className="page-holder"
        style={{ left, scale, width: pixels ?? '100%', height: `${100 / scale}%` }}
      >
        {frame}
      </div>
      {children && <div className="page-cover">{children}</div>}
    </div>
  );
}
