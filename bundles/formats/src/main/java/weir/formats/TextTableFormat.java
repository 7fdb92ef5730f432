package weir.formats;

import java.io.OutputStream;
import java.util.List;
import org.osgi.service.component.annotations.Component;
import weir.api.data.Schema;
import weir.api.data.Type;
import weir.api.io.Encoder;
import weir.api.io.Endpoint;
import weir.api.io.Format;
import weir.api.plugin.Description;
import weir.formats.output.TextTableEncoder;

/** Aligned columns, which are written and never read. */
@Component(service = Format.class)
public final class TextTableFormat implements Format {
    @Override
    public Description describe() {
        return Description.of("table", "Aligned columns for people to read", TextTableEncoder.COLOR);
    }

    @Override
    public boolean takes(Type type) {
        return true;
    }

    @Override
    public List<String> extensions() {
        return List.of();
    }

    @Override
    public Encoder encoder(Endpoint endpoint, Schema schema, OutputStream out) {
        return new TextTableEncoder(endpoint, schema, out);
    }
}
