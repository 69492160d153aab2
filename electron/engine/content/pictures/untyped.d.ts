declare module 'libheif-js/libheif-wasm/libheif-bundle.mjs' {
  /** The bindings wrap a pointer, which the plain C functions need. */
  export interface Handle {
    readonly $$: { readonly ptr: number }
  }
  export interface Failure {
    readonly message: string
  }
  interface Decoded {
    readonly image: object
    readonly channels: [{ width: number; height: number; stride: number; data: Uint8Array }]
  }
  export interface Libheif {
    readonly HEAPU32: Uint32Array
    readonly heif_colorspace: { readonly heif_colorspace_RGB: object }
    readonly heif_chroma: { readonly heif_chroma_interleaved_RGB: object }
    _malloc(bytes: number): number
    _free(pointer: number): void
    _heif_image_handle_get_list_of_thumbnail_IDs(handle: number, ids: number, most: number): number
    heif_context_alloc(): object
    heif_context_free(context: object): void
    heif_context_read_from_memory(context: object, bytes: Uint8Array): Failure
    heif_js_context_get_primary_image_handle(context: object): Handle | Failure
    heif_js_context_get_image_handle(context: object, id: number): Handle | Failure
    heif_image_handle_get_width(handle: Handle): number
    heif_image_handle_get_height(handle: Handle): number
    heif_image_handle_release(handle: Handle): void
    heif_js_decode_image2(handle: Handle, colorspace: object, chroma: object): Decoded | Failure
    heif_image_release(image: object): void
  }
  export default function createLibheif(): Libheif
}
