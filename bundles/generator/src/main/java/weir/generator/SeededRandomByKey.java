package weir.generator;

/** Random numbers that depend only on what they are asked for, so that any row can be made without those before it. */
record SeededRandomByKey(long seed) {
    /** From 0 up to 1. Each purpose has numbers of its own, so asking for a fault leaves the other values as they were. */
    double roll(String purpose, int device, long step) {
        return (mix(mix(mix(mix(seed) + purpose.hashCode()) + device) + step) >>> 11) * 0x1p-53;
    }

    /** A step of SplitMix64, written out so that no change to the JDK changes the rows. */
    private static long mix(long value) {
        long bits = value + 0x9E3779B97F4A7C15L;
        bits = (bits ^ (bits >>> 30)) * 0xBF58476D1CE4E5B9L;
        bits = (bits ^ (bits >>> 27)) * 0x94D049BB133111EBL;
        return bits ^ (bits >>> 31);
    }
}
