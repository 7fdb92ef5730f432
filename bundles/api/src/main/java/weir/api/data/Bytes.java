package weir.api.data;

import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** A value of the type BYTES. They are ordered as unsigned numbers, from the first. */
public final class Bytes implements Comparable<Bytes> {
    private final byte[] array;

    /** Keeps the array, which nobody may change afterwards. */
    public Bytes(byte[] array) {
        this.array = array;
    }

    /** The array itself, which must not be changed. */
    public byte[] array() {
        return array;
    }

    @Override
    public int compareTo(Bytes other) {
        return Arrays.compareUnsigned(array, other.array);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Bytes bytes && Arrays.equals(array, bytes.array);
    }

    @Override
    public int hashCode() {
        return Arrays.hashCode(array);
    }

    /** In base64, as the formats write it. */
    @Override
    public String toString() {
        return Base64.getEncoder().encodeToString(array);
    }
}
