export * from '../core/chapter-list.ts';
