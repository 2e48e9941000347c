// The page that `runnel lineage --format html` writes.

import { layeredLayout } from './layered';
import { LineageView } from './view';

new LineageView({ layout: layeredLayout }).show(JSON.parse(document.getElementById('view')?.textContent ?? ''));
