package weir.osgi;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** A running {@code weir serve} of some distribution. It has {@code data/} and its {@code log} in a folder. */
record RunningServer(Process process, Path folder) implements AutoCloseable {
    private static final long PATIENCE_MILLIS = 120_000;
    private static final long POLL_MILLIS = 50;

    static RunningServer start(Path distribution, Path folder) throws IOException, InterruptedException {
        ProcessBuilder command =
                CommandLineRun.command("serve", "--data", folder.resolve("data").toString(), "--web", "off");
        command.command().set(0, distribution.resolve("bin/weir").toString());
        var server = new RunningServer(
                command.redirectErrorStream(true)
                        .redirectOutput(folder.resolve("log").toFile())
                        .start(),
                folder);
        try {
            server.await("log", "serving");
        } catch (AssertionError neverServed) {
            server.close();
            throw neverServed;
        }
        return server;
    }

    /** Runs commands in an attached shell. */
    CommandLineRun attach(String commands) throws IOException, InterruptedException {
        return CommandLineRun.of("shell", "--data", folder.resolve("data").toString(), "-c", commands);
    }

    /** Waits until a file of the folder has a text. */
    void await(String name, String text) throws IOException, InterruptedException {
        Path file = folder.resolve(name);
        for (long waited = 0; !(Files.exists(file) && Files.readString(file).contains(text)); waited += POLL_MILLIS) {
            if (waited > PATIENCE_MILLIS || !process.isAlive()) {
                throw new AssertionError(
                        name + " never had '" + text + "'. The log is\n" + Files.readString(folder.resolve("log")));
            }
            Thread.sleep(POLL_MILLIS);
        }
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
