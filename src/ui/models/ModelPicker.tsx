// The choice of model, and where that model runs.
import { Cloud, KeyRound, Laptop, Network, Unplug } from 'lucide-react';
import { showSettings } from '../../store/layout';
import { choose, lookAround, useModels, useServers } from '../../store/models/models';
import { keyOf, useModelSettings } from '../../store/models/settings';
import { Button } from '../kit/Button';
import './models.css';

const PLACES = {
  machine: { icon: Laptop, label: 'On this machine' },
  network: { icon: Network, label: 'On your network' },
  internet: { icon: Cloud, label: 'On the internet' },
  none: { icon: Unplug, label: 'No model' },
};

/** What is wrong with the server of the person's choice. */
function useDiagnosis() {
  const serverId = useModelSettings(({ choice }) => choice?.serverId ?? '');
  return useModels(({ findings }) => findings[serverId]?.diagnosis);
}

export function ModelSelect({ className, id }: { className: string; id?: string }) {
  const { findings, chosen } = useModels();
  const choice = useModelSettings((settings) => settings.choice);
  const groups = useServers()
    .map(({ id: serverId, name }) => ({
      serverId,
      name,
      choices: findings[serverId]?.models.map((model) => ({ serverId, model: model.name })) ?? [],
    }))
    .filter(({ choices }) => choices.length);
  const pick = (key: string) => {
    const picked = groups.flatMap(({ choices }) => choices).find((one) => keyOf(one) === key);
    if (picked) choose(picked);
  };
  const diagnosis = useDiagnosis();
  const why = diagnosis?.trouble === 'key' ? 'key not accepted' : 'not available';
  const absent =
    choice && !choice.automatic ? `${choice.model} (${why})` : groups.length ? 'Choose a model' : 'None found';
  return (
    <select
      id={id}
      aria-label={id ? undefined : 'Model'}
      title={chosen?.name}
      className={className}
      value={chosen ? keyOf(chosen) : ''}
      onFocus={() => lookAround()}
      onChange={(event) => pick(event.target.value)}
    >
      {!chosen && <option value="">{absent}</option>}
      {groups.map(({ serverId, name, choices }) => (
        <optgroup key={serverId} label={name}>
          {choices.map((one) => (
            <option key={one.model} value={keyOf(one)}>
              {one.model}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

export function ModelPicker() {
  const place = useModels(({ chosen }) => chosen?.place ?? 'none');
  const diagnosis = useDiagnosis();
  const { icon, label } =
    diagnosis?.trouble === 'key'
      ? { icon: KeyRound, label: `The server ${diagnosis.summary.toLowerCase()}` }
      : PLACES[place];
  return (
    <div className="model-picker">
      <ModelSelect className="input quiet" />
      <Button variant="quiet" icon={icon} className={`model-place ${place}`} onPress={() => showSettings('models')}>
        {label}
      </Button>
    </div>
  );
}
