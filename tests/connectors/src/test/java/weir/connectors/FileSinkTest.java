package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.io.Sink;
import weir.files.FileTransport;

class FileSinkTest {
    @TempDir
    Path folder;

    @Test
    void reopeningGoesOnAfterWhatWasCommitted() throws IOException {
        assertThat(Files.readString(writeTwice("out.csv"))).isEqualTo("n\n1\n3\n");
        assertThat(Files.readString(writeTwice("out.jsonl"))).isEqualTo("{\"n\":1}\n{\"n\":3}\n");
        try (var in = new GZIPInputStream(Files.newInputStream(writeTwice("out.csv.gz")))) {
            assertThat(in).hasContent("n\n1\n3\n");
        }
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("out.csv", "out.jsonl", "out.csv.gz");
    }

    @Test
    void aJsonArrayIsOpenedAgain() throws IOException {
        assertThat(writeTwice("out.json")).hasContent("[\n{\"n\":1},\n{\"n\":3}\n]\n");
    }

    @Test
    void aFileOfOtherColumnsIsKeptUnderAnotherName() throws IOException {
        Files.writeString(folder.resolve("out.csv"), "m\n1\n");
        Files.writeString(folder.resolve("out.1.csv"), "older");
        try (Sink sink = declare("out.csv").numbers()) {
            sink.reopen();
            commitOneAndAbandonTheNext(sink, 2);
        }
        assertThat(folder.resolve("out.1.csv")).hasContent("older");
        assertThat(folder.resolve("out.2.csv")).hasContent("m\n1\n");
        assertThat(folder.resolve("out.csv")).hasContent("n\n2\n");
    }

    @Test
    void aFileThatIsNotThereIsBegun() throws IOException {
        try (Sink sink = declare("out.csv").numbers()) {
            sink.reopen();
            commitOneAndAbandonTheNext(sink, 1);
        }
        assertThat(folder.resolve("out.csv")).hasContent("n\n1\n");
    }

    private Path writeTwice(String name) throws IOException {
        SourceAndSinkFixtureFactory out = declare(name);
        try (Sink first = out.numbers()) {
            first.open();
            commitOneAndAbandonTheNext(first, 1);
        }
        try (Sink idle = out.numbers()) {
            idle.reopen();
        }
        try (Sink second = out.numbers()) {
            second.reopen();
            commitOneAndAbandonTheNext(second, 3);
        }
        return folder.resolve(name);
    }

    private static void commitOneAndAbandonTheNext(Sink sink, long number) throws IOException {
        sink.write(SourceAndSinkFixtureFactory.batch(number));
        sink.commit(sink.prepare());
        sink.write(SourceAndSinkFixtureFactory.batch(number + 1));
    }

    private SourceAndSinkFixtureFactory declare(String name) {
        return new SourceAndSinkFixtureFactory(
                new FileTransport(), folder, "CREATE SINK out WITH (path = '" + name + "');");
    }
}
