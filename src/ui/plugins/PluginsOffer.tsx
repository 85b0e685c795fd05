// The way to the question about plugins that were changed in the editor.
import { Puzzle } from 'lucide-react';
import { reloadPlugins, usePlugins } from '../../store/plugins/plugins';
import { Button } from '../kit/Button';

export function PluginsOffer() {
  const isWaiting = usePlugins(({ status, isPutOff }) => isPutOff && status?.kind === 'off');
  return (
    isWaiting && (
      <Button icon={Puzzle} onPress={reloadPlugins}>
        Load the changed plugins…
      </Button>
    )
  );
}
