// The buttons that choose how wide pages are drawn.
import { Monitor, Smartphone } from 'lucide-react';
import { type PageWidth, usePreview } from '../../store/preview/panel';
import { IconButton } from '../kit/Button';

export function Widths() {
  const width = usePreview((state) => state.width);
  const toggle = (wanted: PageWidth) => usePreview.setState({ width: width === wanted ? 'fit' : wanted });
  return (
    <>
      <IconButton
        icon={Smartphone}
        label="Phone width"
        aria-pressed={width === 'phone'}
        onPress={() => toggle('phone')}
      />
      <IconButton
        icon={Monitor}
        label="Desktop width"
        aria-pressed={width === 'desktop'}
        onPress={() => toggle('desktop')}
      />
    </>
  );
}
