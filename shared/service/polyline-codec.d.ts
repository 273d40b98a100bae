// The package's main file hides its exports from Node's `import`, so we name its ES module, which has no types of its own.
declare module "@googlemaps/polyline-codec/dist/index.esm.js" {
  export { decode } from "@googlemaps/polyline-codec";
}
