package weir.files.tail;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import weir.files.path.PathOptionParser;
import weir.files.read.DecodersByFileExtension;

/** The files of a tail, oldest first. Each look at the location tells which of them have grown, moved or gone, and which are new. */
final class FollowedFiles implements Closeable {
    /** How long a file that has taken another's name waits for the last rows of that one. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** After a longer pause between two looks, a file that has gone may have grown first. */
    private static final long LAPSE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private static final int MOST_OPEN = 256;

    private final PathOptionParser location;
    private final DecodersByFileExtension decoders;
    private final long lingerNanos;
    private final List<FollowedFile> files = new ArrayList<>();
    private final Set<FollowedFile> gone = new HashSet<>();
    private final Map<FollowedFile, FileRotation> waiting = new HashMap<>();
    private long lookedAt = System.nanoTime() - 2 * LAPSE_NANOS;

    private record FileRotation(FollowedFile predecessor, long since) {}

    FollowedFiles(PathOptionParser location, DecodersByFileExtension decoders, long lingerMillis) {
        this.location = location;
        this.decoders = decoders;
        lingerNanos = TimeUnit.MILLISECONDS.toNanos(lingerMillis);
    }

    void restore(List<TailOffset> offsets) {
        offsets.forEach(this::add);
    }

    List<FollowedFile> all() {
        return files;
    }

    boolean isCaughtUp() {
        return !files.isEmpty() && files.stream().allMatch(FollowedFile::isCaughtUp);
    }

    /** Takes in the files that the location has now. An empty one is not yet new: its writer may still be at the old one. */
    void look(List<FileIdentityAndSize> present) throws IOException {
        files.removeIf(file -> file.hasEnded() && file.offset().doubt().isEmpty());
        gone.retainAll(new HashSet<>(files));
        var unknown = new LinkedHashMap<String, FileIdentityAndSize>();
        present.forEach(snapshot -> unknown.putIfAbsent(snapshot.key(), snapshot));
        var missing = new ArrayList<FollowedFile>();
        for (FollowedFile file : files) {
            FileIdentityAndSize now =
                    file.hasEnded() ? null : unknown.remove(file.seen().key());
            if (now != null) {
                gone.remove(file);
                file.see(now);
            } else if (!file.hasEnded()) {
                missing.add(file);
            }
        }
        for (FollowedFile file : missing) {
            trace(file, unknown);
        }
        var byOrigin = new HashMap<Path, FollowedFile>();
        files.forEach(file -> byOrigin.put(file.origin(), file));
        for (FileIdentityAndSize snapshot : unknown.values()) {
            if (snapshot.size() > 0) {
                welcome(snapshot, byOrigin.get(snapshot.path()), present);
            }
        }
        lookedAt = System.nanoTime();
    }

    /** The files to read next, in their order, each up to its present size. */
    Deque<FollowedFile> round() throws IOException {
        var round = new ArrayDeque<FollowedFile>();
        for (FollowedFile file : files) {
            if (!isWaiting(file)) {
                // One that has gone stays until a later file shows that the writer has moved on.
                if (gone.contains(file) && file.quiet() > lingerNanos && file.isCaughtUp() && hasLater(file)) {
                    file.end();
                }
                file.aim(!gone.contains(file));
                round.add(file);
            }
        }
        return round;
    }

    /** Closes the file that has been quiet for longest, if so many are open that no other may be. */
    void makeRoom() throws IOException {
        List<FollowedFile> open = files.stream().filter(FollowedFile::isOpen).toList();
        if (open.size() >= MOST_OPEN) {
            Collections.max(open, Comparator.comparingLong(FollowedFile::quiet)).close();
        }
    }

    @Override
    public void close() throws IOException {
        for (FollowedFile file : files) {
            file.close();
        }
    }

    private boolean hasLater(FollowedFile file) {
        FollowedFile last = files.get(files.size() - 1);
        return !last.equals(file) && !waiting.containsKey(last);
    }

    private boolean isWaiting(FollowedFile file) {
        FileRotation rotation = waiting.get(file);
        if (rotation == null) {
            return false;
        }
        if (System.nanoTime() - rotation.since < GRACE_NANOS) {
            return true;
        }
        waiting.remove(file);
        rotation.predecessor.doubtIfUnfinished();
        return false;
    }

    /** Follows a file that is not among those present. An open one can be read wherever it is. */
    private void trace(FollowedFile file, Map<String, FileIdentityAndSize> unknown) throws IOException {
        boolean hasJustLeft = gone.add(file);
        if (!hasJustLeft && file.isOpen()) {
            return;
        }
        if (hasJustLeft) {
            file.leave();
        }
        FileIdentityAndSize last = file.seen();
        Optional<FileIdentityAndSize> renamed = FileIdentityAndSize.beside(last.path()).stream()
                .filter(neighbour -> neighbour.key().equals(last.key()))
                .findFirst();
        Optional<FileIdentityAndSize> replacement = unknown.values().stream()
                .filter(other -> other.path().equals(last.path()))
                .findFirst();
        if (renamed.isPresent()) {
            file.see(renamed.get());
        } else if (replacement.isPresent() && file.goesOnIn(replacement.get())) {
            file.close();
            file.see(replacement.get());
            unknown.remove(replacement.get().key());
            gone.remove(file);
        } else if (!file.isOpen()) {
            if (!file.isCaughtUp() || file.offset().fragment() > 0 || System.nanoTime() - lookedAt > LAPSE_NANOS) {
                file.doubt(file.name() + " has gone, and may have held rows that were not read");
            }
            file.end();
        }
    }

    /** Files that rotation has left beside a new one, and that were never followed, put a gap before it. */
    private void welcome(
            FileIdentityAndSize snapshot, @Nullable FollowedFile predecessor, List<FileIdentityAndSize> present)
            throws IOException {
        FollowedFile file = add(new TailOffset(
                snapshot.path(), snapshot, 0, TailedFileByteSource.ChecksummedLength.START, false, 0, ""));
        if (predecessor != null) {
            waiting.put(file, new FileRotation(predecessor, System.nanoTime()));
        } else if (files.size() > 1) {
            return;
        }
        Set<String> followed = Stream.concat(present.stream(), files.stream().map(FollowedFile::seen))
                .map(FileIdentityAndSize::key)
                .collect(Collectors.toSet());
        FileIdentityAndSize.beside(snapshot.path()).stream()
                .filter(other ->
                        other.isRotationOf(snapshot.path()) && other.size() > 0 && !followed.contains(other.key()))
                .filter(other -> predecessor == null
                        || other.modified().compareTo(predecessor.seen().modified()) > 0)
                .findFirst()
                .ifPresent(missed -> file.doubt(location.nameOf(missed.path()) + " seems to hold earlier rows of "
                        + file.name() + ", which were not read"));
    }

    private FollowedFile add(TailOffset offset) {
        var file = new FollowedFile(offset, location.nameOf(offset.origin()), decoders);
        files.add(file);
        return file;
    }
}
