// What crosses between the page and the renderer. `src/describe.rs` writes it.

export interface Problem {
  is_error: boolean;
  message: string;
  help: string | null;
  file: string | null;
  /** From 1, or 0 for the whole file. */
  line: number;
  column: number;
}

export interface Setting {
  key: string;
  value: string;
  about: string;
  choices: string[];
  accepts: string;
}

export interface Description {
  device: string;
  quality: string;
  /** A demo's controls. A model has none. */
  help: string | null;
  clips: string[];
  pipeline: string;
  pipelines: string[];
  stages: { id: string; on: boolean }[];
  settings: Setting[];
  /** By the path that a model named, the dropped file that stood in for it. */
  stand_ins: Record<string, string>;
}

export interface Originals {
  texts: Record<string, string>;
  /** By pipeline, the files to start from. Its own is first. */
  starters: Record<string, string[]>;
}

/** Of a frame that drew nothing, only the progress of its work in the background. */
export interface Figures {
  progress: number | null;
  draws?: number;
  triangles?: number;
  is_free?: boolean;
  problems?: Problem[];
}

/** What the worker says unasked. */
export type News =
  | { kind: "frame"; figures: Figures; seconds: number }
  | { kind: "rest" }
  | { kind: "progress"; done: number }
  | { kind: "lost" | "crashed"; message: string };

export interface Dropped {
  path: string;
  file: Blob;
}

declare global {
  const MODULE_BYTES: number;
}
