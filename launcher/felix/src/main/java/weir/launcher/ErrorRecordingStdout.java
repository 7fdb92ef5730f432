package weir.launcher;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import org.jspecify.annotations.Nullable;
import weir.api.problem.RunException;

/** Standard output, which remembers why it could not be written. */
final class ErrorRecordingStdout extends OutputStream {
    private final StdoutAndStderr console;
    private volatile @Nullable IOException failure;

    ErrorRecordingStdout(StdoutAndStderr console) {
        this.console = console;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        try {
            console.write(bytes, offset, length);
        } catch (IOException cannotWrite) {
            failure = cannotWrite;
            throw cannotWrite;
        }
    }

    void print(String text) {
        try {
            write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException cannotWrite) {
            if (!isAbandoned()) {
                throw new RunException("cannot write to standard output: " + cannotWrite.getMessage(), cannotWrite);
            }
        }
    }

    /** Whether its reader has had enough, as {@code head} does, which is no failure. */
    boolean isAbandoned() {
        IOException known = failure;
        return known != null && String.valueOf(known.getMessage()).contains("Broken pipe");
    }
}
