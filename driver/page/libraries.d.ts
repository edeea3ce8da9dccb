// The libraries that the build puts before the scripts, for the type checker.

declare const d3: any;
