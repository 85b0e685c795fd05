// An image file, or the picture that an SVG's text makes.
import { ImageOff } from 'lucide-react';
import { useEffect, useState } from 'react';
import { formatSize } from '../../core/format';
import { Empty } from '../kit/status';

/** `source` is an image file, or the text of an SVG. */
export function useImageAddress(source?: Blob | string): string | undefined {
  const [url, setUrl] = useState<string>();
  useEffect(() => {
    if (source === undefined) return setUrl(undefined);
    // An SVG may hold scripts. Opened in a tab of its own, a data: address has no origin, where a blob: has ours.
    const isSvg = typeof source === 'string';
    const address = isSvg
      ? `data:image/svg+xml,${encodeURIComponent(source.toWellFormed())}`
      : URL.createObjectURL(source);
    setUrl(address);
    return () => URL.revokeObjectURL(address);
  }, [source]);
  return url;
}

export function Picture({ path, source }: { path: string; source: Blob | string }) {
  const url = useImageAddress(source);
  const [size, setSize] = useState<string | null>('');
  useEffect(() => setSize(''), [source]);

  if (size === null) {
    return (
      <Empty icon={ImageOff} title="This image cannot be shown">
        It is damaged, or not of the kind that its name says.
      </Empty>
    );
  }
  return (
    <figure className="picture">
      <img
        src={url}
        alt={`Preview of ${path}`}
        onLoad={({ currentTarget: image }) => setSize(`${image.naturalWidth} × ${image.naturalHeight}`)}
        onError={() => setSize(null)}
      />
      <figcaption className="muted">
        {size}
        {typeof source !== 'string' && `, ${formatSize(source.size)}`}
      </figcaption>
    </figure>
  );
}
