package weir.flink;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.StringReader;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.stream.Stream;
import weir.api.problem.Place;
import weir.api.problem.RunException;
import weir.api.problem.ScriptException;
import weir.launcher.cluster.ClusterRunner;

/** The folder of {@code --data}: Flink's checkpoints and savepoints, and a note of what they do not tell. */
record FlinkDataFolder(Path path) {
    private static final String LOCK = "flink.lock";

    /**
     * @param fingerprint that of the job's queries
     * @param wayBack the name under which checkpoints hold messages that no submitter has had, or empty if there are none
     * @param settled the last submission that stopped cleanly, or empty
     */
    record JobDescription(int shards, String fingerprint, String wayBack, String settled, boolean finished) {}

    /** @throws ScriptException if it is that of a run in one process */
    static FlinkDataFolder open(Path given) {
        Path path = given.toAbsolutePath().normalize();
        if (Files.exists(path.resolve("checkpoints"))) {
            throw new ScriptException(
                    Place.NOWHERE,
                    given
                            + " has the checkpoints of a run in one process, which Flink cannot go on from; name another folder");
        }
        return new FlinkDataFolder(path);
    }

    /**
     * Keeps other submitters out, until what it gives is closed, and other users out of the state for good.
     *
     * @param embedded whether Flink runs in this process
     */
    FileChannel lock(boolean embedded) throws IOException {
        var file = FileChannel.open(
                Files.createDirectories(path).resolve(LOCK), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        if (file.tryLock() == null) {
            file.close();
            throw new RunException(path + " is in use by another Weir; stop that, or name another folder");
        }
        hideStates(embedded);
        return file;
    }

    /** A folder that belongs to another user, or that others may write to, is shared with the user of a cluster, who needs the state. */
    private void hideStates(boolean embedded) throws IOException {
        if (!path.getFileSystem().supportedFileAttributeViews().contains("posix")) {
            return;
        }
        UserPrincipal self = Files.getOwner(path.resolve(LOCK));
        Set<PosixFilePermission> rights = Files.getPosixFilePermissions(path);
        boolean shared = !Files.getOwner(path).equals(self)
                || rights.contains(PosixFilePermission.GROUP_WRITE)
                || rights.contains(PosixFilePermission.OTHERS_WRITE);
        if ((embedded || !shared)
                && Files.getOwner(Files.createDirectories(states())).equals(self)) {
            Files.setPosixFilePermissions(states(), PosixFilePermissions.fromString("rwx------"));
        }
    }

    String uri() {
        return states().toUri().toString();
    }

    private Path states() {
        return path.resolve("flink");
    }

    /** The checkpoint or savepoint that was written last. */
    Optional<String> latest() throws IOException {
        if (!Files.isDirectory(states())) {
            return Optional.empty();
        }
        try (Stream<Path> files = Files.walk(states())) {
            return files.filter(file -> file.endsWith("_metadata"))
                    .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
                    .map(file -> requireNonNull(file.getParent()).toUri().toString());
        }
    }

    Optional<JobDescription> description() throws IOException {
        Path file = path.resolve(ClusterRunner.NOTE);
        if (!Files.exists(file)) {
            return Optional.empty();
        }
        var note = new Properties();
        note.load(new StringReader(Files.readString(file)));
        try {
            return Optional.of(new JobDescription(
                    Integer.parseInt(note.getProperty("shards", "")),
                    note.getProperty("fingerprint", ""),
                    note.getProperty("way_back", ""),
                    note.getProperty("settled", ""),
                    Boolean.parseBoolean(note.getProperty("finished"))));
        } catch (NumberFormatException damaged) {
            throw new RunException(file + " is damaged; remove it, and give the job's --shards again", damaged);
        }
    }

    void write(JobDescription description) throws IOException {
        Path draft = Files.createDirectories(path).resolve(ClusterRunner.NOTE + ".part");
        Files.write(
                draft,
                List.of(
                        "shards=" + description.shards,
                        "fingerprint=" + description.fingerprint,
                        "way_back=" + description.wayBack,
                        "settled=" + description.settled,
                        "finished=" + description.finished));
        Files.move(draft, path.resolve(ClusterRunner.NOTE), StandardCopyOption.ATOMIC_MOVE);
    }
}
