export const ITEM_BYTES = 4;
const PAGE_BYTES = 65_536;

const modules = new Map<string, WebAssembly.Module>();

/** The exports of a module given in base 64. Each NAME.wat here is compiled to NAME-code.ts by test/math/wasm.test.ts. */
export function instantiate<Exports>(code: string, imports?: WebAssembly.Imports): Exports {
  const module = modules.get(code) ?? new WebAssembly.Module(Buffer.from(code, "base64"));
  modules.set(code, module);
  return new WebAssembly.Instance(module, imports).exports as Exports;
}

/**
 * For a module that imports its memory. Returns a function that lays arrays out in that memory from address 0,
 * replacing whatever was there. Each part is an array to copy in, or a length to fill with zeros.
 */
export function memoryLayoutFor<Kernels>(code: string) {
  let current: { memory: WebAssembly.Memory; kernels: Kernels } | undefined;
  return (parts: (number | Uint32Array)[]): { kernels: Kernels; arrays: Uint32Array[] } => {
    const lengths = parts.map((part) => (typeof part === "number" ? part : part.length));
    const bytes = ITEM_BYTES * lengths.reduce((sum, length) => sum + length, 0);
    // A new memory, as growing one detaches its buffer, and from then on V8 checks every typed array in the thread for that.
    if (!current || current.memory.buffer.byteLength < bytes) {
      const memory = new WebAssembly.Memory({ initial: 1 + Math.floor(bytes / PAGE_BYTES) });
      current = { memory, kernels: instantiate<Kernels>(code, { host: { memory } }) };
    }
    const all = new Uint32Array(current.memory.buffer);
    let end = 0;
    const arrays = parts.map((part, i) => {
      end += lengths[i];
      const array = all.subarray(end - lengths[i], end);
      if (typeof part === "number") array.fill(0);
      else array.set(part);
      return array;
    });
    return { kernels: current.kernels, arrays };
  };
}

export const asFloats = ({ buffer, byteOffset, length }: Uint32Array): Float32Array =>
  new Float32Array(buffer, byteOffset, length);

/** Takes two items for each double, from an address that is a multiple of 8. */
export const asDoubles = ({ buffer, byteOffset, length }: Uint32Array): Float64Array =>
  new Float64Array(buffer, byteOffset, length / 2);
