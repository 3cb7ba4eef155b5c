import './no-eval.ts';
import './styles/index.css';
import { start } from './app/start.tsx';

start();
