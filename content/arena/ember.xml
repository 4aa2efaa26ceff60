<Universe Name="Ember" Description="Fly the ring of targets round the sun, and stop the other team from doing so." Ship="dart" Difficulty="Easy">
	<Team Name="Amber" Color="#FFB030"/>
	<Team Name="Teal" Color="#30C8D0"/>
	<Galaxy Name="Hearth" Spawn="true">
		<!-- Both teams start within sight of the first target. -->
		<Region ID="0" Name="Amber base" Team="0" Left="930" Top="-230" Right="1130" Bottom="-110" Spawn="true"/>
		<Region ID="1" Name="Teal base" Team="1" Left="930" Top="110" Right="1130" Bottom="230" Spawn="true"/>
		<Sun Name="Ember" Radius="300" Gravity="0.7" Radiation="4" PowerOutput="70"/>
		<Target Name="Gate 0" Sequence="0" PositionX="950" PositionY="0" Radius="40"/>
		<Target Name="Gate 1" Sequence="1" PositionX="566" PositionY="411" Radius="40"/>
		<Target Name="Gate 2" Sequence="2" PositionX="294" PositionY="904" Radius="40"/>
		<Target Name="Gate 3" Sequence="3" PositionX="-216" PositionY="666" Radius="40"/>
		<Target Name="Gate 4" Sequence="4" PositionX="-769" PositionY="558" Radius="40"/>
		<Target Name="Gate 5" Sequence="5" PositionX="-700" PositionY="0" Radius="40"/>
		<Target Name="Gate 6" Sequence="6" PositionX="-769" PositionY="-558" Radius="40"/>
		<Target Name="Gate 7" Sequence="7" PositionX="-216" PositionY="-666" Radius="40"/>
		<Target Name="Gate 8" Sequence="8" PositionX="294" PositionY="-904" Radius="40"/>
		<Target Name="Gate 9" Sequence="9" PositionX="566" PositionY="-411" Radius="40"/>
		<Buoy Name="Welcome" PositionX="1180" PositionY="0">Take the gates in order. The sun refills your battery, but burns up close.</Buoy>
		<Planet Name="Anvil" Radius="90" Gravity="0.3" Resource="Iron"><Orbit Distance="1600" Angle="70" Period="24000"/></Planet>
		<Moon Name="Rivet" Radius="24" Gravity="0.1" Resource="Platinum"><Orbit Distance="1600" Angle="70" Period="24000"/><Orbit Distance="220" Angle="70" Period="2400"/></Moon>
		<Planet Name="Kettle" Radius="80" Gravity="0.3" Resource="Copper"><Orbit Distance="1600" Angle="190" Period="24000"/></Planet>
		<Moon Name="Spout" Radius="24" Gravity="0.1" Resource="Gold"><Orbit Distance="1600" Angle="190" Period="24000"/><Orbit Distance="220" Angle="190" Period="2400"/></Moon>
		<Planet Name="Flint" Radius="70" Gravity="0.3" Resource="Lithium"><Orbit Distance="1600" Angle="310" Period="24000"/></Planet>
		<Moon Name="Spark" Radius="24" Gravity="0.1" Resource="Silicon"><Orbit Distance="1600" Angle="310" Period="24000"/><Orbit Distance="220" Angle="310" Period="2400"/></Moon>
		<Meteoroid Name="Cinder 1" Radius="9" Resource="AmmunitionYellow"><Orbit Distance="2077" Angle="0" Period="16600"/></Meteoroid>
		<Meteoroid Name="Cinder 2" Radius="17"><Orbit Distance="2101" Angle="10" Period="19000"/></Meteoroid>
		<Meteoroid Name="Cinder 3" Radius="8"><Orbit Distance="2023" Angle="20" Period="16400"/></Meteoroid>
		<Meteoroid Name="Cinder 4" Radius="6"><Orbit Distance="2102" Angle="30" Period="19500"/></Meteoroid>
		<Meteoroid Name="Cinder 5" Radius="10"><Orbit Distance="2204" Angle="40" Period="20800"/></Meteoroid>
		<Meteoroid Name="Cinder 6" Radius="6"><Orbit Distance="2056" Angle="50" Period="19300"/></Meteoroid>
		<Meteoroid Name="Cinder 7" Radius="14" Resource="AmmunitionYellow"><Orbit Distance="2092" Angle="60" Period="17700"/></Meteoroid>
		<Meteoroid Name="Cinder 8" Radius="18"><Orbit Distance="2044" Angle="70" Period="21200"/></Meteoroid>
		<Meteoroid Name="Cinder 9" Radius="7"><Orbit Distance="2067" Angle="80" Period="17300"/></Meteoroid>
		<Meteoroid Name="Cinder 10" Radius="6"><Orbit Distance="2212" Angle="90" Period="20100"/></Meteoroid>
		<Meteoroid Name="Cinder 11" Radius="18"><Orbit Distance="2066" Angle="100" Period="21100"/></Meteoroid>
		<Meteoroid Name="Cinder 12" Radius="10"><Orbit Distance="2049" Angle="110" Period="17000"/></Meteoroid>
		<Meteoroid Name="Cinder 13" Radius="10" Resource="AmmunitionYellow"><Orbit Distance="2074" Angle="120" Period="20000"/></Meteoroid>
		<Meteoroid Name="Cinder 14" Radius="17"><Orbit Distance="2245" Angle="130" Period="21400"/></Meteoroid>
		<Meteoroid Name="Cinder 15" Radius="11"><Orbit Distance="2022" Angle="140" Period="21400"/></Meteoroid>
		<Meteoroid Name="Cinder 16" Radius="15"><Orbit Distance="2086" Angle="150" Period="20200"/></Meteoroid>
		<Meteoroid Name="Cinder 17" Radius="12"><Orbit Distance="2129" Angle="160" Period="17500"/></Meteoroid>
		<Meteoroid Name="Cinder 18" Radius="8"><Orbit Distance="2063" Angle="170" Period="19000"/></Meteoroid>
		<Meteoroid Name="Cinder 19" Radius="10" Resource="AmmunitionYellow"><Orbit Distance="2022" Angle="180" Period="22000"/></Meteoroid>
		<Meteoroid Name="Cinder 20" Radius="14"><Orbit Distance="2215" Angle="190" Period="17900"/></Meteoroid>
		<Meteoroid Name="Cinder 21" Radius="6"><Orbit Distance="2232" Angle="200" Period="17800"/></Meteoroid>
		<Meteoroid Name="Cinder 22" Radius="15"><Orbit Distance="2180" Angle="210" Period="21600"/></Meteoroid>
		<Meteoroid Name="Cinder 23" Radius="10"><Orbit Distance="2217" Angle="220" Period="20800"/></Meteoroid>
		<Meteoroid Name="Cinder 24" Radius="14"><Orbit Distance="2049" Angle="230" Period="18600"/></Meteoroid>
		<Meteoroid Name="Cinder 25" Radius="12" Resource="AmmunitionYellow"><Orbit Distance="2153" Angle="240" Period="17800"/></Meteoroid>
		<Meteoroid Name="Cinder 26" Radius="12"><Orbit Distance="2115" Angle="250" Period="17000"/></Meteoroid>
		<Meteoroid Name="Cinder 27" Radius="9"><Orbit Distance="2078" Angle="260" Period="17600"/></Meteoroid>
		<Meteoroid Name="Cinder 28" Radius="18"><Orbit Distance="2011" Angle="270" Period="16500"/></Meteoroid>
		<Meteoroid Name="Cinder 29" Radius="6"><Orbit Distance="2118" Angle="280" Period="20000"/></Meteoroid>
		<Meteoroid Name="Cinder 30" Radius="10"><Orbit Distance="2132" Angle="290" Period="19400"/></Meteoroid>
		<Meteoroid Name="Cinder 31" Radius="16" Resource="AmmunitionYellow"><Orbit Distance="2120" Angle="300" Period="20400"/></Meteoroid>
		<Meteoroid Name="Cinder 32" Radius="11"><Orbit Distance="2037" Angle="310" Period="20300"/></Meteoroid>
		<Meteoroid Name="Cinder 33" Radius="9"><Orbit Distance="2017" Angle="320" Period="18600"/></Meteoroid>
		<Meteoroid Name="Cinder 34" Radius="9"><Orbit Distance="2162" Angle="330" Period="20000"/></Meteoroid>
		<Meteoroid Name="Cinder 35" Radius="13"><Orbit Distance="2070" Angle="340" Period="17100"/></Meteoroid>
		<Meteoroid Name="Cinder 36" Radius="11"><Orbit Distance="2111" Angle="350" Period="20700"/></Meteoroid>
		<Wormhole Name="To the Drift" PositionX="-1180" PositionY="0" Radius="40" Galaxy="1"/>
	</Galaxy>
	<Galaxy Name="Drift" Spawn="false">
		<!-- Its targets are close together, but rocks sweep across the way between them. -->
		<Wormhole Name="To the Hearth" PositionX="760" PositionY="0" Radius="40" Galaxy="0"/>
		<Sun Name="Wisp" Radius="110" Gravity="0.5" Radiation="3" PowerOutput="260"/>
		<Target Name="Mark 0" Sequence="0" PositionX="500" PositionY="0" Radius="45"/>
		<Target Name="Mark 1" Sequence="1" PositionX="198" PositionY="198" Radius="45"/>
		<Target Name="Mark 2" Sequence="2" PositionX="0" PositionY="500" Radius="45"/>
		<Target Name="Mark 3" Sequence="3" PositionX="-198" PositionY="198" Radius="45"/>
		<Target Name="Mark 4" Sequence="4" PositionX="-500" PositionY="0" Radius="45"/>
		<Target Name="Mark 5" Sequence="5" PositionX="-198" PositionY="-198" Radius="45"/>
		<Target Name="Mark 6" Sequence="6" PositionX="0" PositionY="-500" Radius="45"/>
		<Target Name="Mark 7" Sequence="7" PositionX="198" PositionY="-198" Radius="45"/>
		<Meteoroid Name="Shard 1" Radius="19" Resource="AmmunitionMagenta"><Orbit Distance="421" Angle="0" Period="-3600"/></Meteoroid>
		<Meteoroid Name="Shard 2" Radius="13"><Orbit Distance="421" Angle="26" Period="-2900"/></Meteoroid>
		<Meteoroid Name="Shard 3" Radius="10"><Orbit Distance="409" Angle="51" Period="-3200"/></Meteoroid>
		<Meteoroid Name="Shard 4" Radius="22"><Orbit Distance="454" Angle="77" Period="-3100"/></Meteoroid>
		<Meteoroid Name="Shard 5" Radius="11"><Orbit Distance="422" Angle="103" Period="-3000"/></Meteoroid>
		<Meteoroid Name="Shard 6" Radius="14"><Orbit Distance="438" Angle="129" Period="-2800"/></Meteoroid>
		<Meteoroid Name="Shard 7" Radius="10"><Orbit Distance="425" Angle="154" Period="-2900"/></Meteoroid>
		<Meteoroid Name="Shard 8" Radius="14" Resource="AmmunitionMagenta"><Orbit Distance="421" Angle="180" Period="-2800"/></Meteoroid>
		<Meteoroid Name="Shard 9" Radius="15"><Orbit Distance="416" Angle="206" Period="-3300"/></Meteoroid>
		<Meteoroid Name="Shard 10" Radius="12"><Orbit Distance="432" Angle="231" Period="-2900"/></Meteoroid>
		<Meteoroid Name="Shard 11" Radius="14"><Orbit Distance="459" Angle="257" Period="-3100"/></Meteoroid>
		<Meteoroid Name="Shard 12" Radius="17"><Orbit Distance="417" Angle="283" Period="-3000"/></Meteoroid>
		<Meteoroid Name="Shard 13" Radius="14"><Orbit Distance="428" Angle="309" Period="-3000"/></Meteoroid>
		<Meteoroid Name="Shard 14" Radius="15"><Orbit Distance="453" Angle="334" Period="-2800"/></Meteoroid>
	</Galaxy>
</Universe>
