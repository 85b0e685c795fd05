// The settings of one model.
import { useEffect, useState } from 'react';
import { formatCount } from '../../core/format';
import type { ModelInfo } from '../../core/model';
import { BUILT_IN } from '../../store/models/built-in';
import { connectModel, useModels } from '../../store/models/models';
import { type Choice, keyOf, serverOf, tune, useModelSettings } from '../../store/models/settings';
import { Select, TextField } from '../kit/fields';

const THINKING = [
  { value: '', label: "The model's default" },
  { value: 'off', label: 'Off' },
  { value: 'low', label: 'Low' },
  { value: 'medium', label: 'Medium' },
  { value: 'high', label: 'High' },
] as const;

const CALLS = [
  { value: '', label: 'Automatic' },
  { value: 'tools', label: 'Native tools' },
  { value: 'text', label: 'Taught as text' },
  { value: 'direct', label: 'Direct, without tools' },
  { value: 'functions', label: 'Older "functions"' },
] as const;

const IMAGES = [
  { value: '', label: 'Automatic' },
  { value: 'true', label: 'Send' },
  { value: 'false', label: 'Leave out' },
] as const;

const PROCESSORS = [
  { value: '', label: 'The GPU, if the model fits' },
  { value: 'cpu', label: 'The CPU only' },
] as const;

export function Tuning({ choice }: { choice: Choice }) {
  const settings = useModelSettings(({ tuning }) => tuning[keyOf(choice)]);
  const finding = useModels(({ findings }) => findings[choice.serverId]);
  const [info, setInfo] = useState<ModelInfo>();
  useEffect(() => {
    connectModel().then(
      (model) => setInfo(model.info),
      () => setInfo(undefined),
    );
  }, [settings, finding]);
  const protocol = serverOf(choice.serverId)?.protocol;
  const calls = CALLS.filter(({ value }) => value !== 'functions' || protocol === 'openai' || protocol === 'lmstudio');
  const { window, temperature, longestReply, thinking, vision } = settings ?? {};
  const limited = info && window && info.window < window;
  return (
    <div className="tuning">
      <NumberField
        label="Context window"
        hint={
          limited
            ? `Only ${formatCount(info.window)} can be used. ${info.howToRaiseWindow}`
            : 'In tokens. More takes more memory.'
        }
        placeholder={info && !window ? `${formatCount(info.window)} (automatic)` : 'Automatic'}
        range={[2048, 10_000_000]}
        value={window}
        onChange={(value) => tune(choice, { window: value && Math.round(value) })}
      />
      <NumberField
        label="Longest reply"
        hint="In tokens, thinking included."
        range={[16, 1_000_000]}
        value={longestReply}
        onChange={(value) => tune(choice, { longestReply: value && Math.round(value) })}
      />
      <NumberField
        label="Temperature"
        hint="Lower is more predictable."
        range={[0, protocol === 'anthropic' ? 1 : 2]}
        value={temperature}
        onChange={(value) => tune(choice, { temperature: value })}
      />
      <Select
        label="Thinking"
        options={THINKING}
        value={thinking ?? ''}
        onChange={(value) => tune(choice, { thinking: value || undefined })}
      />
      <Select
        label="Tool calls"
        options={calls}
        value={settings?.calls ?? ''}
        onChange={(value) => tune(choice, { calls: value || undefined })}
      />
      {choice.serverId === BUILT_IN.id && (
        <Select
          label="Runs on"
          options={PROCESSORS}
          value={settings?.cpuOnly ? 'cpu' : ''}
          onChange={(value) => tune(choice, { cpuOnly: value ? true : undefined })}
        />
      )}
      {protocol && (
        <Select
          label="Images"
          options={IMAGES}
          value={`${vision ?? ''}` as const}
          onChange={(value) => tune(choice, { vision: value ? value === 'true' : undefined })}
        />
      )}
    </div>
  );
}

const fractionIn = (text: string) => Number(text.replace(',', '.'));

/** "32,768", "32.768" and "32k" are the same. */
function countIn(text: string): number {
  const inKs = /^(.+?)\s*k$/i.exec(text.trim())?.[1];
  return inKs ? fractionIn(inKs) * 1024 : Number(text.replace(/[\s,.](?=\d{3})/g, ''));
}

type NumberProps = {
  label: string;
  hint: string;
  placeholder?: string;
  range: [number, number];
  value: number | undefined;
  onChange(value: number | undefined): void;
};

/** Empty means the default. While the text is no number in range, the value from before the typing holds. */
function NumberField({
  label,
  hint,
  placeholder = "The server's default",
  range: [least, most],
  value,
  onChange,
}: NumberProps) {
  const [typed, setTyped] = useState(String(value ?? ''));
  const [before, setBefore] = useState(value);
  const read = (text: string) => (text.trim() ? (most > 2 ? countIn(text) : fractionIn(text)) : undefined);
  const fits = (number: number | undefined) => number === undefined || (number >= least && number <= most);
  const valid = fits(read(typed));
  const type = (text: string) => {
    setTyped(text);
    onChange(fits(read(text)) ? read(text) : before);
  };
  return (
    <TextField
      label={label}
      hint={valid ? hint : `Not saved: enter a number from ${formatCount(least)} to ${formatCount(most)}.`}
      placeholder={placeholder}
      inputMode="decimal"
      isInvalid={!valid}
      value={typed}
      onChange={type}
      onBlur={() => setBefore(value)}
    />
  );
}
