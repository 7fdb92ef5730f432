package weir.engine.runtime.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static weir.engine.runtime.log.FakeTextLogCodec.drain;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.engine.runtime.store.ChecksummedSections;
import weir.engine.runtime.store.DurableFileOperations;
import weir.engine.runtime.store.HeapBudget;

class LogTest {
    private static final long NO_MEMORY = 0;

    @TempDir
    Path folder;

    private Log<String> log(long budget) {
        return new Log<>(new FakeTextLogCodec(), new LogSegmentFolder.Numbered(folder), budget, new HeapBudget());
    }

    private static void append(Log<String> log, String... texts) {
        Arrays.stream(texts).forEach(log::append);
    }

    private List<Path> files() throws IOException {
        return DurableFileOperations.list(folder, "");
    }

    @Test
    void entriesThatFitInMemoryNeverTouchTheDiskAndAreHeldOnceForAllReaders() throws IOException {
        Log<String> log = log(5 * FakeTextLogCodec.BYTES_PER_LETTER);
        List<LogCursor<String>> cursors =
                Stream.generate(() -> log.readFrom(log.end())).limit(10).toList();
        String entry = "abc";
        append(log, entry, "de", "f");
        assertThat(files()).isEmpty();
        for (LogCursor<String> cursor : cursors) {
            assertThat(cursor.next()).isSameAs(entry);
        }
    }

    @Test
    void aPositionTellsHowManyRowsAndBytesAreUnread() throws IOException {
        Log<String> log = log(NO_MEMORY);
        append(log, "unread by any");
        LogCursor<String> cursor = log.readFrom(log.end());
        append(log, "a", "bb", "ccc");
        assertThat(cursor.next()).isEqualTo("a");
        assertThat(cursor.position()).isEqualTo(new LogPosition(2, 14, 1400));
        assertThat(cursor.unreadRows()).isEqualTo(5);
        assertThat(cursor.unreadBytes()).isEqualTo(500);
    }

    @Test
    void aSegmentGoesWhenTheLastCursorHasPassedIt() throws IOException {
        Log<String> log = log(NO_MEMORY);
        LogCursor<String> fast = log.readFrom(log.end());
        LogCursor<String> slow = log.readFrom(log.end());
        append(log, "a", "b", "c");
        assertThat(drain(fast)).containsExactly("a", "b", "c");
        assertThat(files()).hasSize(2);
        assertThat(slow.next()).isEqualTo("a");
        assertThat(files()).hasSize(1);
        slow.close();
        assertThat(files()).isEmpty();
    }

    @Test
    void aCursorThatHasStoppedFollowingKeepsNothingThatComesLater() throws IOException {
        Log<String> log = log(NO_MEMORY);
        LogCursor<String> paused = log.readFrom(log.end());
        LogCursor<String> running = log.readFrom(log.end());
        append(log, "kept");
        paused.stopFollowing();
        for (int more = 0; more < 50; more++) {
            append(log, "x", "y");
            drain(running);
        }
        assertThat(files()).hasSize(1);
        assertThat(drain(paused)).containsExactly("kept");
    }

    @Test
    void aMissingSegmentIsReportedToEachCursorWithItsRowsAndTheRestIsRead() throws IOException {
        Log<String> log = log(NO_MEMORY);
        List<LogCursor<String>> cursors = List.of(log.readFrom(log.end()), log.readFrom(log.end()));
        append(log, "a", "bbb", "c", "d");
        Files.delete(files().get(1));
        for (LogCursor<String> cursor : cursors) {
            assertThat(drain(cursor)).containsExactly("a", "lost 3", "c", "d");
        }
    }

    @Test
    void aSegmentThatCannotBeOpenedForNowLosesNothing() throws IOException {
        Log<String> log = log(NO_MEMORY);
        LogCursor<String> cursor = log.readFrom(log.end());
        append(log, "a", "b", "c");
        Path segment = files().get(0);
        byte[] bytes = Files.readAllBytes(segment);
        Files.delete(segment);
        Files.createDirectory(segment);
        assertThatThrownBy(cursor::next).isInstanceOf(UncheckedIOException.class);
        Files.delete(segment);
        Files.write(segment, bytes);
        assertThat(drain(cursor)).containsExactly("a", "b", "c");
    }

    @Test
    void aFlippedByteAnywhereInASegmentCostsOneEntryAndNeverGivesAWrongOne() throws IOException {
        List<String> texts = List.of("a", "bb", "ccc");
        int length = 1;
        for (int at = 0; at < length; at++) {
            Log<String> log = log(NO_MEMORY);
            LogCursor<String> cursor = log.readFrom(log.end());
            long[] ends = new long[texts.size()];
            for (int entry = 0; entry < ends.length; entry++) {
                log.write(texts.get(entry));
                ends[entry] = Files.size(files().get(0));
            }
            log.closeFiles();
            byte[] bytes = Files.readAllBytes(files().get(0));
            length = bytes.length;
            bytes[at] ^= 0x10;
            Files.write(files().get(0), bytes);

            int hit = at < ends[0] ? 0 : at < ends[1] ? 1 : 2;
            var expected = new ArrayList<>(texts);
            expected.set(hit, "lost " + texts.get(hit).length());
            assertThat(drain(cursor)).as("byte %d", at).isEqualTo(expected);
        }
    }

    @Test
    void whileTheDiskTakesNothingEntriesStayInMemoryAndOnlyAReaderThatIsBehindHasNoRoom() {
        var log = new Log<>(
                new FakeTextLogCodec(),
                new LogSegmentFolder.Temporary(folder.resolve("absent")),
                200,
                new HeapBudget());
        LogCursor<String> cursor = log.readFrom(log.end());
        append(log, "a", "b", "c", "d");
        assertThat(log.hasRoomFor(cursor.unreadBytes())).isFalse();
        assertThat(log.hasRoomFor(100)).isTrue();
        assertThat(drain(cursor)).containsExactly("a", "b", "c", "d");
    }

    @Test
    void anInterruptedReaderBreaksNothingAndTemporarySegmentsLeaveNoFile() throws IOException {
        var log =
                new Log<>(new FakeTextLogCodec(), new LogSegmentFolder.Temporary(folder), NO_MEMORY, new HeapBudget());
        LogCursor<String> first = log.readFrom(log.end());
        LogCursor<String> second = log.readFrom(log.end());
        append(log, "a", "b", "c");
        Thread.currentThread().interrupt();
        List<String> read = drain(first);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(read).containsExactly("a", "b", "c").isEqualTo(drain(second));
        assertThat(files()).isEmpty();
    }

    @Test
    void whatWasSavedAtTwoMomentsIsRestoredAsOneLog() {
        Log<String> log = log(250);
        LogCursor<String> failed = log.readFrom(log.end());
        LogCursor<String> paused = log.readFrom(log.end());
        append(log, "a", "b");
        failed.stopFollowing();
        byte[] earlier = ChecksummedSections.bytesOf(out -> log.save(out, List.of(failed)));
        failed.close();
        paused.skipTo(new LogPosition(1, 1, 100));
        append(log, "c", "d", "e", "f");
        byte[] later = ChecksummedSections.bytesOf(out -> log.save(out, List.of(paused)));

        Log<String> restored = log(250);
        restored.restore(ChecksummedSections.reader(later));
        restored.restore(ChecksummedSections.reader(earlier));
        LogCursor<String> all = restored.readFrom(LogPosition.START);
        append(restored, "g", "h", "i");
        assertThat(String.join("", drain(all))).isEqualTo("abcdefghi");
    }

    /** A cursor, and where it is in a plain list. */
    private static final class Reader {
        LogCursor<String> cursor;
        int next;
        int limit = Integer.MAX_VALUE;

        Reader(LogCursor<String> cursor, int next) {
            this.cursor = cursor;
            this.next = next;
        }
    }

    @Test
    void cursorsReadWhatAPlainListHoldsThroughSpillsAndRestarts() throws IOException {
        for (int seed = 0; seed < Integer.getInteger("trials", 4); seed++) {
            var random = new Random(seed);
            long budget = 2000L << random.nextInt(4);
            Log<String> log = log(budget);
            var list = new ArrayList<String>();
            var readers = new ArrayList<Reader>();
            for (int step = 0; step < 400; step++) {
                int action = random.nextInt(100);
                if (readers.isEmpty() || action < 3) {
                    readers.add(new Reader(log.readFrom(log.end()), list.size()));
                } else if (action < 50) {
                    list.add(Integer.toString(random.nextInt(1 << random.nextInt(30))));
                    log.append(list.get(list.size() - 1));
                } else if (action < 52) {
                    log = restart(log, budget, readers);
                } else {
                    act(log, readers, list, random);
                }
                for (Reader reader : readers) {
                    List<String> unread = list.subList(reader.next, Math.min(reader.limit, list.size()));
                    assertThat(reader.cursor.unreadRows())
                            .as("seed %d", seed)
                            .isEqualTo(String.join("", unread).length());
                }
            }
            for (Reader reader : readers) {
                assertThat(drain(reader.cursor))
                        .as("seed %d", seed)
                        .isEqualTo(list.subList(reader.next, Math.min(reader.limit, list.size())));
            }
            assertThat(files()).as("seed %d", seed).isEmpty();
        }
    }

    private static void act(Log<String> log, List<Reader> readers, List<String> list, Random random)
            throws IOException {
        Reader reader = readers.get(random.nextInt(readers.size()));
        int limit = Math.min(reader.limit, list.size());
        switch (random.nextInt(24)) {
            case 0 -> {
                reader.cursor.close();
                readers.remove(reader);
            }
            case 1 -> {
                reader.cursor.stopFollowing();
                reader.limit = limit;
            }
            case 2 -> {
                var copy = new Reader(log.read(reader.cursor.position(), reader.cursor.limit()), reader.next);
                copy.limit = limit;
                readers.add(copy);
            }
            default -> assertThat(reader.cursor.next()).isEqualTo(reader.next < limit ? list.get(reader.next++) : null);
        }
    }

    private Log<String> restart(Log<String> log, long budget, List<Reader> readers) {
        List<LogCursor<String>> cursors =
                readers.stream().map(reader -> reader.cursor).toList();
        byte[] saved = ChecksummedSections.bytesOf(out -> log.save(out, cursors));
        log.closeFiles();
        Log<String> restored = log(budget);
        restored.restore(ChecksummedSections.reader(saved));
        for (Reader reader : readers) {
            LogPosition position = reader.cursor.position();
            reader.cursor = reader.limit == Integer.MAX_VALUE
                    ? restored.readFrom(position)
                    : restored.read(position, reader.cursor.limit());
        }
        return restored;
    }
}
