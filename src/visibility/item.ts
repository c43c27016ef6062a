/**
 * How the walk places a draw.
 *
 * - `sky`: first, if the outdoors shows.
 * - `land`: outdoors, culled by its owner. If translucent, it comes before all else that is.
 * - `weather`: after the rest of the outdoors, if open land or sky shows.
 * - `emitter`: in the cell that holds its origin.
 * - `thing`: in every cell that its bounds touch.
 */
export type Role = 'sky' | 'land' | 'weather' | 'emitter' | 'thing';
