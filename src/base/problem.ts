export type Path = readonly PropertyKey[];

/** An error in a file, at the value that `path` leads to. */
export interface Problem {
  path: Path;
  message: string;
}
