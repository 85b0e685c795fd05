// The box in which the person writes, with the choices that apply to the next message.

import { ArrowUp, Paperclip, Square } from 'lucide-react';
import { FileTrigger } from 'react-aria-components';
import { formatCount } from '../../core/format';
import { MODE_OPTIONS, MODES, type Timing } from '../../core/modes';
import { attachFile } from '../../store/chat/attaching';
import { submit } from '../../store/chat/commands';
import { detach, focusComposer, useComposer, useUnsent } from '../../store/chat/composer';
import { useChats, useLive, useTurn } from '../../store/chat/drawn';
import { stop, updateOpenChat, updateTurn } from '../../store/chat/turn';
import { useModels } from '../../store/models/models';
import { report } from '../../store/notices';
import { useSettings } from '../../store/settings';
import { Button, IconButton } from '../kit/Button';
import { Select } from '../kit/fields';
import { ModelPicker } from '../models/ModelPicker';
import { Attached } from './Attached';
import './composer.css';
import { MessageBox } from './MessageBox';
import { WaitingMessages } from './WaitingMessages';

const TIMINGS = [
  { value: 'step', label: 'Each step' },
  { value: 'end', label: 'At the end' },
] as const;

function attachFiles(files: FileList | null): void {
  for (const file of files ?? []) attachFile(file).catch(report);
}

export function Composer() {
  const { attachments, images } = useComposer();
  const running = useTurn((turn) => turn.running);
  const hasText = useUnsent(({ text }) => /\S/.test(text));
  const hasModel = useModels(({ chosen }) => chosen !== null);
  const isCommand = useUnsent(({ text }) => text.startsWith('/'));
  const canSend = ((hasText || attachments.length + images.length > 0) && hasModel) || isCommand;
  function send() {
    if (!canSend) return;
    submit().catch(report);
    focusComposer();
  }
  return (
    <>
      <WaitingMessages />
      <div className="composer">
        <Attached attachments={attachments} images={images} onRemove={detach} />
        <MessageBox
          onSend={send}
          placeholder={
            running
              ? 'Add something for the next step'
              : 'Ask or describe a change. @ attaches a file, / runs a command'
          }
        />
        <div className="composer-bar">
          <div className="composer-choices">
            <Choices />
            <ModelPicker />
            <Meter />
          </div>
          <FileTrigger allowsMultiple onSelect={attachFiles}>
            <IconButton icon={Paperclip} label="Attach a file" hint="Attach an image, a document or a text file" />
          </FileTrigger>
          {running && (
            <Button icon={Square} onPress={stop}>
              Stop
            </Button>
          )}
          <IconButton
            variant="primary"
            icon={ArrowUp}
            label="Send"
            hint="Send (Enter)"
            isDisabled={!canSend}
            onPress={send}
          />
        </div>
      </div>
    </>
  );
}

function Choices() {
  const { mode, turn } = useChats(({ open }) => open);
  const usual = useSettings(({ timing }) => timing);
  const setTiming = (timing: Timing) => {
    useSettings.setState({ timing });
    updateTurn({ timing: undefined });
  };
  return (
    <>
      <Select
        label="Mode"
        hideLabel
        quiet
        hint={MODES[mode].purpose}
        value={mode}
        options={MODE_OPTIONS}
        onChange={(chosen) => updateOpenChat({ mode: chosen })}
      />
      <div className="review-timing">
        <Select label="Review" quiet value={turn?.timing ?? usual} options={TIMINGS} onChange={setTiming} />
      </div>
    </>
  );
}

function Meter() {
  const use = useLive((live) => live.use);
  if (!use) return null;
  const words = `About ${formatCount(use.tokens)} of ${formatCount(use.window)} tokens`;
  return (
    <span className="row muted context-meter" title={`${words}. /compact frees room.`}>
      <meter aria-label="Context used" aria-valuetext={words} value={use.tokens} max={use.window} />
      {Math.max(1, Math.round((use.tokens / use.window) * 100))}%
    </span>
  );
}
