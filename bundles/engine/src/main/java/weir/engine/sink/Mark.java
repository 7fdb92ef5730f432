package weir.engine.sink;

import weir.engine.store.Bytes;

/**
 * Where a sink stands before the first parcel that waits for it.
 *
 * @param prepared what the sink gave for that place; empty if it cannot tell which commits stand
 * @param columns what it was made for
 * @param foreign whether it had other options then
 */
record Mark(Bytes prepared, ResultColumns columns, boolean foreign) {
    Mark(byte[] prepared, ResultColumns columns) {
        this(new Bytes(prepared), columns, false);
    }
}
