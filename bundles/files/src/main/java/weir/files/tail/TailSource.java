package weir.files.tail;

import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.files.path.FilesBeingRead;
import weir.files.path.PathOptionParser;
import weir.files.path.SourceFileLister;
import weir.files.read.DecodersByFileExtension;

/** Follows the files of a location as they grow and appear. It reads them in rounds, the oldest first. */
public final class TailSource implements Source {
    private static final long SHORTEST_PAUSE_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    /** A large folder is looked at so rarely that this takes a tenth of the time. */
    private static final int PAUSE_PER_LOOK = 10;

    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(5);

    private final Endpoint endpoint;
    private final PathOptionParser location;
    private final DecodersByFileExtension decoders;
    private final FilesBeingRead reading;
    private final SourceFileLister search;
    private final FollowedFiles files;
    private Deque<FollowedFile> round = new ArrayDeque<>();
    private long nextLook = System.nanoTime();
    private boolean hasLooked;
    private volatile @Nullable String trouble;

    public TailSource(
            Endpoint endpoint,
            PathOptionParser location,
            DecodersByFileExtension decoders,
            long lingerMillis,
            FilesBeingRead reading) {
        this.endpoint = endpoint;
        this.location = location;
        this.decoders = decoders;
        this.reading = reading;
        search = new SourceFileLister(endpoint, location);
        files = new FollowedFiles(location, decoders, lingerMillis);
    }

    @Override
    public boolean isFinite() {
        return false;
    }

    @Override
    public boolean givesAllAgain() {
        return true;
    }

    @Override
    public void open(byte @Nullable [] position) {
        reading.add(this, search::covers);
        try {
            if (position != null) {
                files.restore(TailOffset.allIn(position, location.folder()));
            }
            look();
        } catch (IOException cause) {
            throw PathOptionParser.failure(location.text(), "read", cause);
        }
    }

    @Override
    public Records read(int most) {
        try {
            if (System.nanoTime() - nextLook >= 0) {
                look();
            }
            Records records = readRound(most);
            if (round.isEmpty() && hasLooked) {
                hasLooked = false;
                round = files.round();
                return readRound(most);
            }
            return records;
        } catch (IOException cause) {
            throw PathOptionParser.failure(
                    round.isEmpty() ? location.text() : round.element().name(), "read", cause);
        }
    }

    @Override
    public byte[] position() {
        return TailOffset.toBytes(
                files.all().stream()
                        .filter(file ->
                                !file.hasEnded() || !file.offset().doubt().isEmpty())
                        .map(FollowedFile::offset)
                        .toList(),
                location);
    }

    @Override
    public boolean isCaughtUp(int partition) {
        return files.isCaughtUp() || (endpoint.isTable() && files.all().isEmpty() && trouble == null);
    }

    @Override
    public Optional<String> trouble() {
        return Optional.ofNullable(trouble);
    }

    @Override
    public void close() throws IOException {
        reading.remove(this);
        files.close();
    }

    private void look() throws IOException {
        long start = System.nanoTime();
        var present = new ArrayList<FileIdentityAndSize>();
        try {
            for (Path path : search.present()) {
                FileIdentityAndSize.of(path).ifPresent(present::add);
            }
        } catch (NoSuchFileException removedMeanwhile) {
            return;
        }
        files.look(present);
        hasLooked = true;
        boolean lacksFile = present.isEmpty() && files.all().isEmpty();
        if (lacksFile && trouble == null) {
            endpoint.warnings().warn("files awaited", search.absence() + "; " + endpoint.name() + " waits for it");
        }
        trouble = lacksFile ? "waiting for " + location.text() : null;
        nextLook = System.nanoTime() + Math.max(SHORTEST_PAUSE_NANOS, PAUSE_PER_LOOK * (System.nanoTime() - start));
    }

    /** None only when the round is over. */
    private Records readRound(int most) throws IOException {
        for (; !round.isEmpty(); round.remove()) {
            FollowedFile file = round.element();
            if (!file.isOpen() && !file.isCaughtUp()) {
                files.makeRoom();
            }
            Records records = file.read(most);
            if (!records.isNone()) {
                return decoders.withMetadata(records);
            }
            if (file.quiet() > PATIENCE_NANOS) {
                file.stalledLine()
                        .ifPresent(line -> endpoint.warnings()
                                .warn(
                                        "unfinished lines",
                                        file.name() + ":" + line + ": is not read until a line break ends it"));
            }
        }
        return Records.none();
    }
}
