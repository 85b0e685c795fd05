// The list of messages. Only its end is drawn, so a long chat costs what a short one does.
import { ArrowDown } from 'lucide-react';
import { createElement, useLayoutEffect, useRef, useState } from 'react';
import { interruptionOf } from '../../core/chat';
import { useOutbox, useTranscript } from '../../store/chat/drawn';
import { Button, IconButton } from '../kit/Button';
import { Activity } from './Activity';
import { Announcer } from './Announcer';
import { MessageView } from './MessageView';

const PAGE = 40;
const NEAR_END_PX = 40;

export function Messages() {
  const messages = useTranscript((state) => state.messages);
  const ending = interruptionOf(messages) ?? messages.at(-1);
  const scroller = useRef<HTMLDivElement>(null);
  /** Set once the person has scrolled away from the end: from then on nothing leaves the list under them. */
  const [heldFrom, setHeldFrom] = useState<number>();
  const following = useRef(true);
  const lastTop = useRef(0);
  const from = Math.max(0, Math.min(heldFrom ?? messages.length, messages.length - PAGE));

  useLayoutEffect(() => {
    const list = scroller.current as HTMLDivElement;
    const follow = () => following.current && list.scrollTo({ top: list.scrollHeight });
    const observer = new ResizeObserver(follow);
    for (const part of [list, ...list.children]) observer.observe(part);
    const unsubscribe = useOutbox.subscribe(({ waiting }, before) => {
      if (waiting.length > before.waiting.length) following.current = true;
    });
    // What the person unfolds stays where they clicked it.
    const onClick = ({ target }: MouseEvent) => {
      if (target instanceof Element && target.closest('[aria-expanded=false]')) following.current = false;
    };
    list.addEventListener('click', onClick);
    return () => {
      list.removeEventListener('click', onClick);
      observer.disconnect();
      unsubscribe();
    };
  }, []);

  // When a message leaves at the top, the browser scrolls up by its height, which would pass for the person's doing.
  useLayoutEffect(() => {
    const list = scroller.current as HTMLDivElement;
    if (!from || !following.current) return;
    list.scrollTo({ top: list.scrollHeight });
    lastTop.current = list.scrollTop;
  }, [from]);

  const onScroll = () => {
    const { scrollTop, scrollHeight, clientHeight } = scroller.current as HTMLDivElement;
    const atEnd = scrollHeight - scrollTop - clientHeight < NEAR_END_PX;
    // Growth moves the end away too; only scrolling up lets go of it.
    if (atEnd || scrollTop < lastTop.current) following.current = atEnd;
    lastTop.current = scrollTop;
    setHeldFrom(following.current ? undefined : from);
  };
  const showEarlier = () => {
    following.current = false;
    scroller.current?.scrollBy({ top: 1 }); // The browser keeps the view in place unless it is at the very top.
    setHeldFrom(Math.max(0, from - PAGE));
  };
  const toEnd = () => scroller.current?.scrollTo({ top: scroller.current.scrollHeight });

  return (
    <div className="messages">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: what scrolls must be reachable by keyboard */}
      <section ref={scroller} className="scroll" aria-label="Conversation" tabIndex={0} onScroll={onScroll}>
        <div className="chat-column message-list">
          {from > 0 && (
            <Button variant="quiet" className="earlier" onPress={showEarlier}>
              Show earlier messages
            </Button>
          )}
          {messages.slice(from).map((message, at) => {
            const index = from + at;
            return createElement(MessageView, { key: index, index, message, endedTurn: message === ending });
          })}
          <Activity />
        </div>
      </section>
      {heldFrom !== undefined && (
        <IconButton icon={ArrowDown} label="Go to the latest" className="to-end" onPress={toEnd} />
      )}
      <Announcer />
    </div>
  );
}
