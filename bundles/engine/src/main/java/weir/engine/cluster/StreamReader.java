package weir.engine.cluster;

import java.util.function.Function;
import weir.api.cluster.Post;
import weir.api.cluster.Reader;
import weir.api.plugin.Options;
import weir.api.problem.Warnings;
import weir.api.state.StateReader;
import weir.api.state.StateWriter;
import weir.api.time.EventTime;
import weir.engine.graph.Spring;
import weir.engine.layout.Site;
import weir.engine.plugins.Berth;
import weir.engine.plugins.Environment;
import weir.engine.store.Sections;

/** Reads the streams of one site. Its state begins with that site and its berth, so that it is all that a host must hand out. */
final class StreamReader extends Hosted implements Reader {
    private final Site site;
    private final Berth berth;
    private boolean reported;

    private StreamReader(
            Drawing drawing, Site site, Berth berth, Post post, Function<Warnings, Environment> surroundings) {
        super(drawing, site::equals, berth, post, surroundings);
        this.site = site;
        this.berth = berth;
        if (hasResults()) {
            giveResultsToSubmitter();
        }
    }

    static byte[] firstState(Site site, Berth berth) {
        return headed(site, berth, Options.NONE).toBytes();
    }

    static Reader open(
            Drawing drawing, byte[] state, Post post, Runnable wake, Function<Warnings, Environment> surroundings) {
        StateReader in = readerOf(state);
        String stream = in.readString();
        Site site = stream.isEmpty() ? Site.MAIN_READER : Site.readersOf(stream);
        if (!drawing.layout().readers().contains(site)) {
            throw anotherQuery(drawing);
        }
        var reader = new StreamReader(
                drawing, site, new Berth(in.readInt(), in.readInt(), Sections.readOptional(in)), post, surroundings);
        try {
            if (!in.isAtEnd()) {
                reader.restoreFragment(in);
            }
            reader.open(wake);
            return reader;
        } catch (RuntimeException failure) {
            reader.close();
            throw failure;
        }
    }

    private static StateWriter headed(Site site, Berth berth, Options settings) {
        StateWriter out = newState(settings);
        out.writeString(site.stream());
        out.writeInt(berth.number());
        out.writeInt(berth.peers());
        Sections.writeOptional(out, berth.portion());
        return out;
    }

    @Override
    public boolean read() {
        return fragment.read();
    }

    @Override
    public void flush() {
        super.flush();
        if (watermark() == EventTime.END && !reported) {
            reported = true;
            fragment.springs()
                    .forEach(spring -> tellSubmitter(post, new Parcel.Report(berth.number(), spring.report())));
            summariseWarnings();
        }
    }

    @Override
    public long watermark() {
        return fragment.springs().stream().mapToLong(Spring::watermark).min().orElse(EventTime.END);
    }

    @Override
    public boolean isFinite() {
        return fragment.springs().stream().allMatch(spring -> spring.scan().finite());
    }

    @Override
    public long rows() {
        return fragment.springs().stream().mapToLong(Spring::given).sum();
    }

    @Override
    public byte[] save() {
        StateWriter out = headed(site, berth, drawing.settings());
        saveFragment(out);
        return out.toBytes();
    }
}
