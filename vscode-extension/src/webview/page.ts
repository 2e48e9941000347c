// The pages that `runnel docs` and `runnel lineage --format html` write.

import './theme.css';
import { Project } from './site/data';
import { Site } from './site/site';

new Site(new Project()).start();
