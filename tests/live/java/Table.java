package lab;

import com.datastax.oss.driver.api.core.ConsistencyLevel;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.concurrent.CompletionStage;

/** The table that a topology writes to, through the Java driver. */
final class Table {
  private final CqlSession session = connect(false);
  private final PreparedStatement insert =
      session.prepare("INSERT INTO lab.events (id, body) VALUES (?, ?)");

  /** The driver finds a key's replicas only if it reads the schema, which slows changes to it. */
  static CqlSession connect(boolean tokenAware) {
    return CqlSession.builder()
        .addContactPoint(new InetSocketAddress("127.0.0.1", 9042))
        .withLocalDatacenter("datacenter1")
        .withConfigLoader(DriverConfigLoader.programmaticBuilder()
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(60))
            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, tokenAware)
            .build())
        .build();
  }

  CompletionStage<?> write(long key, byte[] body, boolean quorum) {
    return session.executeAsync(insert.bind(key, ByteBuffer.wrap(body))
        .setConsistencyLevel(quorum ? ConsistencyLevel.QUORUM : ConsistencyLevel.LOCAL_ONE));
  }
}
