package weir.support.slots;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A growing array of strings, in pages. Java's parallel collector scans all of an old array in which one element has changed. */
final class PagedStrings {
    private static final int PAGE_BITS = 10;
    private static final int PAGE = 1 << PAGE_BITS;

    private @Nullable String[][] pages = {{}};
    private int capacity;

    @Nullable
    String get(int index) {
        return pages[index >>> PAGE_BITS][index & (PAGE - 1)];
    }

    void set(int index, @Nullable String text) {
        pages[index >>> PAGE_BITS][index & (PAGE - 1)] = text;
    }

    int capacity() {
        return capacity;
    }

    void reserve(int wanted) {
        if (wanted <= capacity) {
            return;
        }
        if (capacity < PAGE) {
            pages[0] = Arrays.copyOf(pages[0], Math.min(wanted, PAGE));
        }
        int known = pages.length;
        pages = Arrays.copyOf(pages, ((wanted - 1) >>> PAGE_BITS) + 1);
        for (int page = known; page < pages.length; page++) {
            pages[page] = new String[PAGE];
        }
        capacity = wanted;
    }
}
