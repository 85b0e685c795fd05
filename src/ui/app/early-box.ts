// Lets a returning person type while the workbench loads. The build puts this into the page itself, so keep it tiny.
import { BOX_PLACE, EARLY_TEXT, RETURNING } from '../../core/returning';

if (localStorage.getItem(RETURNING)) {
  const box = Object.assign(document.createElement('textarea'), {
    id: EARLY_TEXT,
    className: 'early-box',
    ariaLabel: 'Type while the folder opens',
    placeholder: 'Ask or describe a change. @ attaches a file, / runs a command',
    value: sessionStorage.getItem(EARLY_TEXT) ?? '',
  });
  box.style.inset = localStorage.getItem(BOX_PLACE) ?? '';
  box.oninput = () => sessionStorage.setItem(EARLY_TEXT, box.value);
  // As in the real box while there is no model to send to.
  box.onkeydown = ({ key, shiftKey, isComposing }) => key !== 'Enter' || shiftKey || isComposing;
  document.body.append(box);
  box.focus();
}
