package weir.windows.rows;

import java.util.OptionalLong;
import weir.api.window.RowWindow;

/** Each row stays for the same length of time. */
record FixedLifetimeWindowPolicy(long length) implements RowWindow.Policy {
    @Override
    public void entered(RowWindow.Contents contents) {}

    @Override
    public OptionalLong lifetime() {
        return OptionalLong.of(length);
    }

    @Override
    public long expiry(RowWindow.Contents contents) {
        return contents.time(0) + length;
    }

    @Override
    public void expired(RowWindow.Contents contents, long time) {
        while (contents.size() > 0 && expiry(contents) <= time) {
            contents.evictOldest(1);
        }
    }
}
