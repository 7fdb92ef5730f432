package weir.shell.server;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.FileChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Set;
import weir.api.problem.RunException;

/** The folder of one server. Its socket lies in a folder that only its owner can enter, since a shell can do all that the server can. */
final class ServerFolder implements Closeable {
    private static final Set<PosixFilePermission> OWNER_ALONE = PosixFilePermissions.fromString("rwx------");

    private final Path folder;
    private final FileChannel lock;

    /** @throws RunException if another server has it */
    ServerFolder(Path folder) throws IOException {
        this.folder = folder;
        Path run = socketIn(folder).getParent();
        try {
            Files.createDirectories(run);
            if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
                Files.setPosixFilePermissions(run, OWNER_ALONE);
            }
            Files.createDirectories(deploy());
            lock = FileChannel.open(
                    requireNonNull(run).resolve("lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
        } catch (IOException failure) {
            throw new RunException(
                    folder + " cannot be the data folder (" + failure + "); name a folder that you may write to",
                    failure);
        }
        if (lock.tryLock() == null) {
            lock.close();
            throw new RunException("another Weir is using " + folder + "; stop that one, or name another folder");
        }
    }

    static SocketChannel connect(Path folder) {
        try {
            return SocketChannel.open(UnixDomainSocketAddress.of(socketIn(folder)));
        } catch (IOException failure) {
            throw new RunException(
                    "no server of yours answers in " + folder + " (" + failure.getMessage()
                            + "); start one with weir serve --data " + folder,
                    failure);
        }
    }

    Path deploy() {
        return folder.resolve("deploy").toAbsolutePath().normalize();
    }

    Path token() {
        return socketIn(folder).resolveSibling("token");
    }

    Path bundles() {
        return folder.resolve("bundles");
    }

    ServerSocketChannel listen() throws IOException {
        Files.deleteIfExists(socketIn(folder));
        var socket = ServerSocketChannel.open(StandardProtocolFamily.UNIX);
        try {
            return socket.bind(UnixDomainSocketAddress.of(socketIn(folder)));
        } catch (IOException failure) {
            socket.close();
            throw new RunException(
                    "cannot make the shell's socket in " + folder + " (" + failure.getMessage()
                            + "); name the folder by a shorter path",
                    failure);
        }
    }

    @Override
    public void close() throws IOException {
        try (lock) {
            Files.deleteIfExists(socketIn(folder));
        }
    }

    private static Path socketIn(Path folder) {
        return folder.resolve("run").resolve("shell");
    }
}
