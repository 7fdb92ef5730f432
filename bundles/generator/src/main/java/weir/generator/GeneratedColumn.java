package weir.generator;

import java.util.function.Function;
import weir.api.data.Type;

/** A column that the generator can fill, with its boxed value for a report. */
record GeneratedColumn(String name, Type type, Function<GeneratedDeviceReport, Object> value) {}
