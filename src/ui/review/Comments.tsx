// The person's comments on lines of one file, and the form for a new one.

import { MessageSquare, X } from 'lucide-react';
import { createElement, type FormEvent, type KeyboardEvent } from 'react';
import type { Path } from '../../core/path';
import { type Comment, commentsOf } from '../../core/review/choices';
import type { Review } from '../../core/review/review';
import { choose } from '../../store/review/decide';
import { useChoices } from '../../store/review/queue';
import { Button, IconButton } from '../kit/Button';
import { TextField } from '../kit/fields';

export function Comments({ review, path }: { review: Review; path: Path }) {
  const choices = useChoices(review);
  const comments = choices.comments.filter((comment) => comment.path === path);
  const commenting = choices.unfinished?.path === path ? choices.unfinished : undefined;
  if (!comments.length && !commenting) return null;
  const finish = () => choose(review, (now) => ({ comments: commentsOf(now), unfinished: undefined }));
  const remove = (comment: Comment) =>
    choose(review, (now) => ({ comments: now.comments.filter((other) => other !== comment) }));
  const add = (event: FormEvent) => {
    event.preventDefault();
    finish();
  };
  /** Escape closes the form and not the review, and what was typed stays as a comment. */
  const onKey = (event: KeyboardEvent) => {
    if (event.key !== 'Escape') return;
    event.stopPropagation();
    finish();
  };
  return (
    <div className="comments">
      {comments.map((comment, key) =>
        createElement(
          'div',
          { key, className: 'row' },
          <MessageSquare className="muted" />,
          <span className="muted">Line {comment.line}</span>,
          <p className="grow">{comment.text}</p>,
          <IconButton icon={X} label={`Remove the comment on line ${comment.line}`} onPress={() => remove(comment)} />,
        ),
      )}
      {commenting && (
        <form className="row" onSubmit={add} onKeyDownCapture={onKey}>
          <TextField
            key={commenting.line}
            label={`Comment on line ${commenting.line}`}
            placeholder={commenting.code.trim()}
            className="grow"
            autoFocus={!commenting.text}
            value={commenting.text}
            onChange={(text) => choose(review, () => ({ unfinished: { ...commenting, text } }))}
          />
          <Button onPress={() => choose(review, () => ({ unfinished: undefined }))}>Cancel</Button>
          <Button type="submit">Add comment</Button>
        </form>
      )}
    </div>
  );
}
