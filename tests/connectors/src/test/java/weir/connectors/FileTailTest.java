package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.problem.RunException;
import weir.files.FileTransport;

class FileTailTest {
    @TempDir
    Path folder;

    @Test
    void itWaitsForTheFileAndForTheEndOfEachLine() throws Exception {
        SourceAndSinkFixtureFactory stream = follow("log.csv", "");
        try (RecordByRecordReader tail = stream.open()) {
            assertThat(tail.source.trouble()).contains("waiting for log.csv");
            assertThat(stream.warnings)
                    .singleElement()
                    .asString()
                    .contains("log.csv: there is no such file", "s waits for it");
            append("log.csv", "id,n\na,1\nb,2");
            assertThat(tail.next()).isEqualTo("a 1");
            tail.quietUntilCaughtUp();
            append("log.csv", "3\n\"c\n");
            assertThat(tail.next()).isEqualTo("b 23");
            tail.quietUntilCaughtUp();
            append("log.csv", "d\",4\n");
            assertThat(tail.next()).isEqualTo("c\nd 4");
            assertThat(tail.source.trouble()).isEmpty();
        }
    }

    @Test
    void aRenamedFileIsFinishedFirstAndEachHasItsOwnHeader() throws Exception {
        append("log.csv", "id,n\na,1\n");
        try (RecordByRecordReader tail = follow("log.csv", "").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            tail.quietUntilCaughtUp();
            rename("log.csv", "log.csv.1");
            append("log.csv", "n;id\n3;c\n");
            tail.quietUntil("the new file was seen", () -> !tail.source.isCaughtUp(0));
            append("log.csv.1", "b,2\n");
            assertThat(tail.next(2)).containsExactly("b 2", "c 3");
            append("log.csv.1", "d,4\n");
            assertThat(tail.next()).isEqualTo("d 4");
        }
    }

    @Test
    void aRenamedFileThatStillMatchesIsNotReadAgain() throws Exception {
        append("log.csv", "id,n\na,1\n");
        try (RecordByRecordReader tail = follow("log*", "").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            rename("log.csv", "log.csv.1");
            append("log.csv.1", "b,2\n");
            append("log.csv", "id,n\nc,3\n");
            assertThat(tail.next(2)).containsExactly("b 2", "c 3");
            tail.quietUntilCaughtUp();
        }
    }

    @Test
    void halfALineAtARotationIsAnInterruptionAndADroppedRow() throws Exception {
        append("log.csv", "id,n\na,1\nb,2");
        try (RecordByRecordReader tail = follow("log.csv", ", linger = '0 s'").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            rename("log.csv", "log.csv.1");
            append("log.csv", "id,n\nc,3\n");
            assertThat(tail.next(3))
                    .containsExactlyInAnyOrder(
                            "! log.csv was rotated in the middle of a line",
                            "c 3",
                            "? 3 the input ends in the middle of this line, which may be cut short");
        }
    }

    @Test
    void aTruncationIsAnInterruptionEvenIfTheFileHasGrownAgain() throws Exception {
        String interruption = "! log.csv was truncated, and rows that were written just before may be lost";
        append("log.csv", "id,n\na,1\n");
        try (RecordByRecordReader tail = follow("log.csv", "").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            Files.writeString(folder.resolve("log.csv"), "id,n\nb,2\nc,3\n");
            assertThat(tail.next(3)).containsExactly(interruption, "b 2", "c 3");
            Files.writeString(folder.resolve("log.csv"), "");
            assertThat(tail.next()).isEqualTo(interruption);
            append("log.csv", "n,id\n4,d\n");
            assertThat(tail.next()).isEqualTo("d 4");
        }
    }

    @Test
    void aFileThatWasRotatedAwayUnseenIsAnInterruption() throws Exception {
        append("log.csv", "id,n\na,1\n");
        Files.setLastModifiedTime(folder.resolve("log.csv"), FileTime.fromMillis(1000));
        try (RecordByRecordReader tail = follow("log.csv", "").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            rename("log.csv", "log.csv.2");
            append("log.csv.1", "id,n\nb,2\n");
            append("log.csv", "id,n\nc,3\n");
            assertThat(tail.next(2))
                    .containsExactly("! log.csv.1 seems to hold earlier rows of log.csv, which were not read", "c 3");
        }
    }

    @Test
    void aLongerCopyThatReplacesTheFileGoesOnWhereThatEnded() throws Exception {
        append("log.csv", "id,n\na,1\n");
        try (RecordByRecordReader tail = follow("log.csv", "").open()) {
            assertThat(tail.next()).isEqualTo("a 1");
            append(".copy", "id,n\na,1\nb,2\n");
            Files.move(folder.resolve(".copy"), folder.resolve("log.csv"), StandardCopyOption.ATOMIC_MOVE);
            assertThat(tail.next()).isEqualTo("b 2");
        }
    }

    @Test
    void theFilesOfAFolderAreReadAsTheyAppearAndGrow() throws Exception {
        append("in/part-10.csv", "id,n\nb,2\n");
        append("in/part-2.csv", "id,n\na,1\n");
        var stream = new SourceAndSinkFixtureFactory(
                new FileTransport(),
                folder,
                "CREATE STREAM s (n BIGINT, path STRING METADATA) WITH (path = 'in', follow = true);");
        try (RecordByRecordReader tail = stream.open()) {
            assertThat(tail.next(2)).containsExactly("1 in/part-2.csv", "2 in/part-10.csv");
            append("in/c.jsonl.tmp", "{\"n\": 3}\n");
            tail.quietUntil("it was passed over", () -> !stream.warnings.isEmpty());
            rename("in/c.jsonl.tmp", "in/c.jsonl");
            assertThat(tail.next()).isEqualTo("3 in/c.jsonl");
            Files.write(folder.resolve("in/d.csv.gz"), RunningScript.gzip("id,n\nd,4\n"));
            assertThat(tail.next()).isEqualTo("4 in/d.csv.gz");
            Files.write(folder.resolve("in/e.csv"), "\uFEFFid,n\r\ne,5\r\n".getBytes(StandardCharsets.UTF_16LE));
            assertThat(tail.next()).isEqualTo("5 in/e.csv");
            append("in/part-2.csv", "f,6\n");
            assertThat(tail.next()).isEqualTo("6 in/part-2.csv");
        }
    }

    @Test
    void moreFilesThanStayOpenAreAllFollowed() throws Exception {
        for (int file = 0; file < 300; file++) {
            append("in/" + file + ".csv", "id,n\na," + file + "\nb,");
        }
        try (RecordByRecordReader tail = follow("in/*.csv", "").open()) {
            assertThat(tail.next(300))
                    .isEqualTo(IntStream.range(0, 300).mapToObj(n -> "a " + n).toList());
            tail.quietUntilCaughtUp();
            append("in/0.csv", "7\n");
            assertThat(tail.next()).isEqualTo("b 7");
        }
    }

    @Test
    void itGoesOnFromEveryBookmarkAndThroughARotationThatItMissed() throws Exception {
        append("log.csv", "A title\nid,n\na,1\nb,2\nc,x\nd,");
        SourceAndSinkFixtureFactory stream = follow("log.csv", "");
        RecordByRecordReader tail = stream.open();
        for (String expected : List.of("a 1", "b 2", "? 5 column n: 'x'")) {
            assertThat(tail.next()).startsWith(expected);
            tail = stream.open(tail.leave());
        }
        tail.quietUntilCaughtUp();
        byte[] position = tail.leave();
        rename("log.csv", "log.csv.1");
        append("log.csv.1", "4\n");
        append("log.csv", "id,n\ne,5\n");
        try (RecordByRecordReader resumed = stream.open(position)) {
            assertThat(resumed.next(2)).containsExactly("d 4", "e 5");
            resumed.quietUntilCaughtUp();
        }
    }

    @Test
    void aBookmarkInAFileThatHasGoneOrChangedIsAnInterruption() throws Exception {
        append("log.csv", "id,n\na,1\n");
        SourceAndSinkFixtureFactory stream = follow("log.csv", "");
        RecordByRecordReader tail = stream.open();
        assertThat(tail.next()).isEqualTo("a 1");
        byte[] position = tail.leave();
        Files.writeString(folder.resolve("log.csv"), "id,n\nb,2\nc,3\n");
        try (RecordByRecordReader resumed = stream.open(position)) {
            assertThat(resumed.next()).startsWith("! log.csv was truncated");
            assertThat(resumed.next(2)).containsExactly("b 2", "c 3");
        }
        Files.delete(folder.resolve("log.csv"));
        try (RecordByRecordReader resumed = stream.open(position)) {
            assertThat(resumed.next()).isEqualTo("! log.csv has gone, and may have held rows that were not read");
        }
    }

    @Test
    void aWriterThatRotatesAsItGoesLosesNoRowOfARunningQuery() throws Exception {
        append("log.csv", "id,n\n");
        try (var script = new RunningScript(
                folder, "CREATE STREAM s (n BIGINT) WITH (path = 'log.csv', follow = true); SELECT n FROM s;")) {
            for (int file = 0; file < 3; file++) {
                int first = file * 20_000;
                append("log.csv", "a," + first + "\n");
                assertThat(script.tail.next()).isEqualTo(Integer.toString(first));
                List<String> numbers = IntStream.range(first + 1, first + 20_000)
                        .mapToObj(Integer::toString)
                        .toList();
                String text = numbers.stream().map(n -> "a," + n + "\n").collect(Collectors.joining());
                append("log.csv", text.substring(0, 70_001));
                rename("log.csv", "log.csv." + file);
                append("log.csv." + file, text.substring(70_001));
                append("log.csv", "id,n\n");
                assertThat(script.tail.next(numbers.size())).isEqualTo(numbers);
            }
        }
    }

    @Test
    void standardInputIsLiveAndItsLastHalfLineIsNoRow() throws Exception {
        InputStream before = System.in;
        var out = new PipedOutputStream();
        System.setIn(new PipedInputStream(out));
        try (RecordByRecordReader tail = follow("-", "").open()) {
            out.write("id,n\na,1\nb,2".getBytes(StandardCharsets.UTF_8));
            out.flush();
            assertThat(tail.next()).isEqualTo("a 1");
            out.close();
            assertThat(tail.next(2))
                    .containsExactly(
                            "? 3 the input ends in the middle of this line, which may be cut short",
                            RecordByRecordReader.END);
        } finally {
            System.setIn(before);
        }
    }

    @Test
    void eachRowUnderAHeaderThatLacksAColumnIsDroppedUntilABetterOneComes() throws Exception {
        append("log.csv", "id,m\na,1\n");
        try (RecordByRecordReader tail = follow("log.csv", "").open()) {
            assertThat(tail.next()).startsWith("? 2 there is no column 'n'");
            append("log.csv", "n,id\n2,b\n");
            assertThat(tail.next()).isEqualTo("b 2");
        }
    }

    @Test
    void aSinkMayNotWriteWhereAStreamWouldFollowIt() {
        assertThatThrownBy(() -> RunningScript.run(folder, """
                CREATE STREAM s (n BIGINT) WITH (path = '*.csv', follow = true);
                CREATE SINK out WITH (path = 'out.csv');
                INSERT INTO out SELECT n FROM s;
                """))
                .isInstanceOf(RunException.class)
                .hasMessageContaining("write somewhere that no input's path takes in");
    }

    private SourceAndSinkFixtureFactory follow(String path, String options) {
        return new SourceAndSinkFixtureFactory(
                new FileTransport(),
                folder,
                "CREATE STREAM s (id STRING, n BIGINT) WITH (path = '" + path + "', follow = true" + options + ");");
    }

    private void append(String name, String text) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), text, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
    }

    private void rename(String from, String to) throws IOException {
        Files.move(folder.resolve(from), folder.resolve(to));
    }
}
