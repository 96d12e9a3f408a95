package lab;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** Settings and counters in a file that every process maps. panel.py has the same layout. */
final class Panel {
  enum Slot {
    IN_FLIGHT, RATE, SIZE, WORK_NS, WAIT_NS, MOST_SENT, KEYS, SENT, DONE, FAILED, STATEMENTS, QUORUM
  }

  private static final int FIRST_BUCKET = 16;
  private static final int BUCKETS = 1400;
  private static final double LOG_OF_BUCKET_RATIO = Math.log(1.02);
  private static final VarHandle LONGS =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.nativeOrder());

  private final ByteBuffer memory;

  Panel(String file) {
    try (FileChannel channel =
        FileChannel.open(Path.of(file), StandardOpenOption.READ, StandardOpenOption.WRITE)) {
      memory = channel.map(FileChannel.MapMode.READ_WRITE, 0, channel.size());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  long get(Slot slot) {
    return (long) LONGS.getVolatile(memory, slot.ordinal() * Long.BYTES);
  }

  /** Adds one, and returns the value before. */
  long count(Slot slot) {
    return countAt(slot.ordinal());
  }

  /** On Linux, nanoTime is one clock for all processes. */
  void recordLatencySince(long due) {
    double bucket = Math.log(Math.max(1, System.nanoTime() - due)) / LOG_OF_BUCKET_RATIO;
    countAt(FIRST_BUCKET + Math.min(BUCKETS - 1, (int) bucket));
  }

  private long countAt(int index) {
    return (long) LONGS.getAndAdd(memory, index * Long.BYTES, 1L);
  }
}
