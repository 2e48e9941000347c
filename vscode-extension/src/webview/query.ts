// What the panels that run a query share.

import type { QueryState, Ready, ResultsAction } from '../protocol';
import { button, type Child, element, fill } from './dom';
import './theme.css';

const editor = acquireVsCodeApi();

export const send = <Action>(message: Action | ResultsAction | Ready) => editor.postMessage(message);

/** What a result adds to the bar, and what goes under it. */
export interface Drawing {
  bar: Child[];
  body: Child[];
}

/** Shows a hint until a query starts, then its progress, and then its error or its result. */
export function showQueries<Result>(hint: string, draw: (result: Result) => Drawing): void {
  const drawingOf = (state: QueryState<Result>): Drawing => {
    if ('running' in state) {
      return {
        bar: ['Running…', button('tool', 'Stop the query', () => send({ action: 'cancel' }), 'Cancel')],
        body: [],
      };
    }
    return 'error' in state ? { bar: [], body: [element('pre', 'error', state.error)] } : draw(state.result);
  };
  document.body.append(element('p', 'empty', hint));
  addEventListener('message', ({ data }: MessageEvent<QueryState<Result>>) => {
    const { bar, body } = drawingOf(data);
    fill(document.body, [element('header', 'bar', element('strong', '', data.title), ...bar), ...body]);
  });
  send({ action: 'ready' });
}
