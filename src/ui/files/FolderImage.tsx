// An image of the folder, inside a Markdown preview.
import { useEffect, useState } from 'react';
import { imageTypeOf } from '../../core/language';
import { disk } from '../../store/files/disk';
import type { ImageProps } from '../code/Markdown';
import { useImageAddress } from './Picture';

export function FolderImage({ path, alt, otherwise }: ImageProps) {
  const [source, setSource] = useState<Blob | string>();
  const url = useImageAddress(source);
  useEffect(() => {
    let isWanted = true;
    async function load() {
      const version = imageTypeOf(path) ? await disk.open(path).catch(() => null) : null;
      if (!isWanted) return;
      setSource(version?.kind === 'image' ? version.blob : version?.kind === 'text' ? version.text : undefined);
    }
    void load();
    return () => {
      isWanted = false;
    };
  }, [path]);
  return url ? <img src={url} alt={alt} onError={() => setSource(undefined)} /> : otherwise;
}
