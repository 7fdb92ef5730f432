package weir.files.read;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.io.Records;
import weir.api.io.Source;
import weir.api.problem.RunException;
import weir.files.path.FileOffset;
import weir.files.path.FilesBeingRead;
import weir.files.path.PathOptionParser;
import weir.files.path.SourceFileLister;

/** Reads the files of a location one after another, each in the format of its extension. */
public final class FileSource implements Source {
    private static final int SKIPPED_AT_ONCE = 4096;

    private final Endpoint endpoint;
    private final PathOptionParser location;
    private final FilesBeingRead reading;
    private final DecodersByFileExtension decoders;
    private volatile List<FileDecoderInput> inputs = List.of();

    /** The files to read, if not all. The others may still settle a doubt about them. */
    private @Nullable ReaderFileAssignment assignedFiles;

    private int current;
    private long recordsRead;
    private int lastRecord;
    private Decoder.@Nullable Cursor cursor;

    public FileSource(
            Endpoint endpoint, PathOptionParser location, DecodersByFileExtension decoders, FilesBeingRead reading) {
        this.reading = reading;
        this.endpoint = endpoint;
        this.location = location;
        this.decoders = decoders;
    }

    @Override
    public boolean isFinite() {
        return true;
    }

    @Override
    public void open(byte @Nullable [] position) throws IOException {
        try {
            inputs = location.isStandardInput() ? List.of(FileDecoderInput.standardInput()) : confined(find());
            if (endpoint.looksOn() && inputs.stream().anyMatch(input -> input.size() < 0)) {
                throw new RunException(location.text() + ": is a pipe, which cannot be read twice; save it to a file");
            }
            FileOffset offset = position == null ? new FileOffset(inputs.get(0).name(), 0, 0) : FileOffset.of(position);
            begin(inputs.stream().map(FileDecoderInput::name).toList().indexOf(offset.file()), offset);
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public @Nullable Records read(int most) throws IOException {
        try {
            while (cursor != null) {
                Records records = cursor.read(most);
                if (records != null) {
                    count(records);
                    return decoders.withMetadata(records);
                }
                if (current + 1 < inputs.size()) {
                    cursor.close();
                    begin(current + 1);
                } else {
                    close();
                }
            }
            return null;
        } catch (IOException cause) {
            throw failure(cause);
        }
    }

    @Override
    public byte @Nullable [] position() {
        return inputs.isEmpty() || inputs.get(current).size() < 0
                ? null
                : new FileOffset(inputs.get(current).name(), recordsRead, lastRecord).toBytes();
    }

    @Override
    public OptionalDouble progress() {
        List<FileDecoderInput> all = inputs;
        long size = all.stream().mapToLong(FileDecoderInput::size).sum();
        return size <= 0 || all.stream().anyMatch(input -> input.size() < 0)
                ? OptionalDouble.empty()
                : OptionalDouble.of(Math.min(
                        1, all.stream().mapToDouble(FileDecoderInput::consumed).sum() / size));
    }

    @Override
    public void close() throws IOException {
        reading.remove(this);
        Decoder.Cursor open = cursor;
        cursor = null;
        if (open != null) {
            open.close();
        }
    }

    @Override
    public boolean isPortable() {
        return !location.isStandardInput();
    }

    @Override
    public List<byte[]> divide(int most) throws IOException {
        List<String> names = claim().stream().map(location::nameOf).toList();
        int count = Math.min(most, names.size());
        return IntStream.range(0, count)
                .mapToObj(part -> new ReaderFileAssignment(
                                names.subList(names.size() * part / count, names.size() * (part + 1) / count),
                                names.size())
                        .toBytes())
                .toList();
    }

    @Override
    public void confine(byte[] bytes) {
        assignedFiles = ReaderFileAssignment.of(bytes);
    }

    private List<FileDecoderInput> confined(List<FileDecoderInput> found) {
        ReaderFileAssignment own = assignedFiles;
        if (own == null) {
            return found;
        }
        if (found.size() > own.among()) {
            endpoint.warnings()
                    .tell(location.text() + ": has more files than the " + own.among()
                            + " that the job began with, and the new ones are not read");
        }
        return own.pick(found);
    }

    private List<Path> claim() throws IOException {
        List<Path> files = new SourceFileLister(endpoint, location).run();
        reading.add(this, FilesBeingRead.among(files));
        return files;
    }

    private void count(Records records) {
        recordsRead += records.size();
        lastRecord = records.raw(records.size() - 1).hashCode();
    }

    private List<FileDecoderInput> find() throws IOException {
        var found = new ArrayList<FileDecoderInput>();
        var families = new HashMap<Decoder, List<Decoder.Input>>();
        for (Path file : claim()) {
            String name = location.nameOf(file);
            List<Decoder.Input> family = families.computeIfAbsent(decoders.of(name), decoder -> new ArrayList<>());
            FileDecoderInput input = FileDecoderInput.of(file, name, family);
            found.add(input);
            if (input.size() >= 0) {
                family.add(input);
            }
        }
        return found;
    }

    private Decoder.Cursor begin(int index) throws IOException {
        current = index;
        recordsRead = 0;
        lastRecord = 0;
        cursor = decoders.of(inputs.get(index).name()).open(inputs.get(index));
        return cursor;
    }

    private void begin(int index, FileOffset offset) throws IOException {
        Decoder.Cursor opened = index < 0 ? null : begin(index);
        while (opened != null && recordsRead < offset.offset()) {
            Records skipped = opened.read((int) Math.min(SKIPPED_AT_ONCE, offset.offset() - recordsRead));
            if (skipped == null) {
                break;
            }
            count(skipped);
        }
        if (opened == null || recordsRead != offset.offset() || lastRecord != offset.check()) {
            throw new RunException(offset.file() + ": cannot be read on after record " + offset.offset()
                    + ", since it has changed; put it back, or start anew");
        }
    }

    private RunException failure(IOException cause) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
            throw cause;
        }
        String name = inputs.isEmpty() ? location.text() : inputs.get(current).name();
        return PathOptionParser.failure(name, "read", cause);
    }
}
