package weir.files;

import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Endpoint;
import weir.api.io.Sink;
import weir.api.io.Source;
import weir.api.io.Transport;
import weir.api.plugin.Description;
import weir.api.plugin.Options;
import weir.api.plugin.Parameter;
import weir.api.problem.ScriptException;
import weir.api.syntax.ColumnDefinition;
import weir.api.time.TimeAmount;
import weir.files.parts.FolderSink;
import weir.files.parts.HivePartitioning;
import weir.files.parts.RollLimits;
import weir.files.path.FilesBeingRead;
import weir.files.path.PathOptionParser;
import weir.files.read.DecodersByFileExtension;
import weir.files.read.FileSource;
import weir.files.tail.StandardInputSource;
import weir.files.tail.TailSource;
import weir.files.write.FileSink;

/** Files, globs, folders and standard input. */
@Component(service = Transport.class)
public final class FileTransport implements Transport {

    private static final Parameter FOLLOW = Parameter.withDefault(
            "follow", Parameter.Kind.BOOLEAN, "false", "whether to go on reading as files grow and appear");
    private static final Parameter LINGER = Parameter.withDefault(
            "linger",
            Parameter.Kind.DURATION,
            "1 minute",
            "how long a followed file that was renamed is still read after it last grew");

    private final FilesBeingRead reading = new FilesBeingRead();

    @Override
    public Description describe() {
        return Description.of(
                "file",
                "Reads or follows files or standard input, and writes a file or a folder of them",
                PathOptionParser.PATH,
                FOLLOW,
                LINGER,
                HivePartitioning.PARTITION_BY,
                RollLimits.ROLL);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public Source source(Endpoint endpoint, List<ColumnDefinition.Read> columns) {
        Options options = endpoint.options();
        PathOptionParser location = PathOptionParser.of(endpoint);
        refuse(
                options,
                HivePartitioning.PARTITION_BY,
                "is for a sink; a stream or a table reads a folder with no option");
        refuse(options, RollLimits.ROLL, "is for a sink; a stream or a table reads a folder with no option");
        var decoders = new DecodersByFileExtension(endpoint, location, columns);
        if (!options.flag(FOLLOW)) {
            refuse(options, LINGER, "goes with follow = true");
            return new FileSource(endpoint, location, decoders, reading);
        }
        TimeAmount linger = options.duration(LINGER);
        if (linger.unit() == TimeAmount.Unit.TICK && linger.amount() != 0) {
            throw options.wrong(LINGER, "a duration with a unit, such as '1 minute'");
        }
        return location.isStandardInput()
                ? new StandardInputSource(decoders)
                : new TailSource(endpoint, location, decoders, linger.length(), reading);
    }

    @Override
    public Sink sink(Endpoint endpoint, Schema schema) {
        PathOptionParser location = PathOptionParser.of(endpoint);
        if (location.isStandardInput()) {
            throw endpoint.options()
                    .wrong(PathOptionParser.PATH, "a file, since a query without a sink is what prints");
        }
        refuse(endpoint.options(), FOLLOW, "is for a stream, not a sink");
        refuse(endpoint.options(), LINGER, "is for a stream, not a sink");
        return endpoint.options().has(HivePartitioning.PARTITION_BY)
                        || endpoint.options().has(RollLimits.ROLL)
                ? new FolderSink(endpoint, location, schema, reading)
                : new FileSink(endpoint, location, schema, reading);
    }

    private static void refuse(Options options, Parameter parameter, String reason) {
        if (options.has(parameter)) {
            throw new ScriptException(options.placeOf(parameter), parameter.name() + " " + reason);
        }
    }
}
