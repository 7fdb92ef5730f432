package weir.files.read;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import weir.api.data.Type;
import weir.api.io.Decoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.io.Metadata;
import weir.api.io.Records;
import weir.api.syntax.ColumnDefinition;
import weir.files.path.PathOptionParser;

/** The decoders of one source, by the extensions of its files, and the columns that the transport adds. */
public final class DecodersByFileExtension {
    private static final String PATH = "path";

    private final Endpoint endpoint;
    private final Metadata metadata;
    private final Map<Format, Decoder> byFormat = new HashMap<>();

    /** Checks the columns, and the options of the format that the location implies. */
    public DecodersByFileExtension(Endpoint endpoint, PathOptionParser location, List<ColumnDefinition.Read> columns) {
        this.endpoint = endpoint;
        metadata = new Metadata(columns, Map.of(PATH, Type.STRING), endpoint.clock());
        of(location.text());
    }

    public Decoder of(String path) {
        return byFormat.computeIfAbsent(
                endpoint.format(PathOptionParser.contentName(path)),
                format -> format.decoder(endpoint, metadata.others()));
    }

    public NonBlockingDecoder follow(LiveByteSource byteSource, String name) {
        return new NonBlockingDecoder(byteSource, name, of(name), metadata.others());
    }

    public Records withMetadata(Records records) {
        return records.size() == 0 ? records : metadata.addTo(records, Map.of(PATH, records.origin()));
    }
}
