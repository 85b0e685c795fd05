// What the model can still see of each file, which is less than it was shown once the chat has been compacted.
import { compactionOf } from '../agent/prompt';
import type { Message } from '../core/chat';
import type { Path } from '../core/path';
import type { Sighting } from '../core/tool';

/** It stays on record, so that the file does not pass for one that was never read. */
const withNoLines = (sighting: Sighting): Sighting => ({ ...sighting, from: 1, to: 0 });

/** Oldest first. */
export function sightingsIn(messages: readonly Message[]): Sighting[] {
  const { from, wholeFrom, pinned, squeezed } = compactionOf(messages);
  const sightings: Sighting[] = [];
  /** The files whose latest reading was cut. An edit only carries a reading over, so it makes none of them whole. */
  const cutShort = new Set<Path>();

  function record(sighting: Sighting, isCut: boolean): void {
    if (isCut) cutShort.add(sighting.path);
    else cutShort.delete(sighting.path);
    sightings.push(isCut ? withNoLines(sighting) : sighting);
  }

  for (const [index, message] of messages.entries()) {
    const isDropped = index < Math.max(from, wholeFrom) && !pinned.includes(index);
    if (message.role === 'user') {
      for (const sighting of message.sightings) record(sighting, isDropped);
    }
    for (const { output } of message.role === 'assistant' ? message.calls : []) {
      if (!output) continue;
      const isCut = isDropped || (index === squeezed?.index && output.text.length > squeezed.limit);
      for (const sighting of output.sightings) {
        record(sighting, isCut || (output.changes.length > 0 && cutShort.has(sighting.path)));
      }
    }
  }
  return sightings;
}
