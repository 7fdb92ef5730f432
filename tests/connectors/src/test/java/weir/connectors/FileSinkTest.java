package weir.connectors;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import weir.api.io.Sink;
import weir.api.problem.RunException;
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
    void aJsonArrayIsRefusedAndKept() {
        assertThatThrownBy(() -> writeTwice("out.json"))
                .isInstanceOf(RunException.class)
                .hasMessageContainingAll("keeps its rows", "write csv or jsonl");
        assertThat(folder.resolve("out.json")).hasContent("[\n{\"n\":1}\n]\n");
    }

    @Test
    void aFileOfOtherColumnsIsRefusedAndKept() throws IOException {
        Files.writeString(folder.resolve("out.csv"), "m\n1\n");
        try (Sink sink = declare("out.csv").numbers()) {
            assertThatThrownBy(sink::reopen).hasMessageContaining("does not start with the header");
        }
        assertThat(folder.resolve("out.csv")).hasContent("m\n1\n");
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
        Declared out = declare(name);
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
        sink.write(Declared.batch(number));
        sink.commit(sink.prepare());
        sink.write(Declared.batch(number + 1));
    }

    private Declared declare(String name) {
        return new Declared(new FileTransport(), folder, "CREATE SINK out WITH (path = '" + name + "');");
    }
}
