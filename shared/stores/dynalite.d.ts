declare module "dynalite" {
  import type { Server } from "node:http";

  export default function dynalite(options: {
    /** A LevelDB folder; in memory without one. */
    path?: string;
    createTableMs?: number;
    deleteTableMs?: number;
  }): Server;
}

declare module "dynalite/db/index.js" {
  import type { ClassicLevel } from "classic-level";

  export interface Store {
    db: ClassicLevel;
  }
  const storage: {
    create(options: unknown): Store;
    hashPrefix(key: string, type: "S"): string;
    toRangeStr(key: string, type: "S"): string;
  };
  export default storage;
}

declare module "dynalite/validations/index.js" {
  const checks: {
    toLowerFirst(action: string): string;
    checkTypes(input: unknown, types: unknown): unknown;
    checkValidations(input: unknown, types: unknown, custom: unknown, store: unknown): void;
  };
  export default checks;
}
